#include "cao/client/policy_file.hpp"

#include <algorithm>
#include <cmath>

#include "cao/core/hash.hpp"
#include "cao/document/extends.hpp"
#include "cao/routes/operation.hpp"

namespace cao::client {
namespace {

using document::Field;

constexpr int kMostCounted = 1'000'000;
constexpr Duration kDeadlineOutsideJobs = 2h;

/// Whether a layer is configured. `none` or `false` turns off one that an extended policy had.
bool is_on(const Field& field) { return field && !field.is("none") && !field.is("false"); }

int read_bound(const Field& field, int least, int otherwise) {
  if (field.is("unlimited")) return kUnlimited;
  return static_cast<int>(field.integer(least, kMostCounted).value_or(otherwise));
}

std::optional<Duration> read_time_limit(const Field& field) {
  return is_on(field) ? field.positive_duration() : std::nullopt;
}

Gaps read_gaps(const Field& field) {
  static constexpr auto kLaneNames =
      std::to_array<std::string_view>({"write", "content", "search", "read", "any"});
  static constexpr auto kMeasured = std::to_array<std::string_view>({"start", "end", "gate"});
  Gaps gaps;
  if (!is_on(field)) return gaps;
  field.has_keys({"read", "write", "content", "search", "any", "measured", "early", "graphql_is_write"});
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    gaps.by_lane[lane] = field[kLaneNames[lane]].duration().value_or(0s);
  gaps.measured = field["measured"].choice<Gaps::Measured>(kMeasured).value_or(gaps.measured);
  gaps.early = field["early"].duration().value_or(0s);
  if (std::ranges::any_of(gaps.by_lane, [&](Duration gap) { return gap > 0s && gap <= gaps.early; }))
    field["early"].fail("it must be shorter than every gap");
  gaps.graphql_is_write = field["graphql_is_write"].boolean().value_or(false);
  return gaps;
}

Jitter read_jitter(const Field& field, Jitter otherwise) {
  if (!is_on(field)) return field ? Jitter{} : otherwise;
  if (field.is_scalar() && field.node().text.ends_with('%'))
    return {.share = field.probability().value_or(0)};
  return {.fixed = field.duration().value_or(0s)};
}

Backoff read_backoff(const Field& field) {
  static constexpr auto kGrowths = std::to_array<std::string_view>({"exponential", "quadratic"});
  Backoff backoff;
  field.has_keys({"base", "cap", "jitter", "growth", "inner_follows_outer"});
  backoff.base = field["base"].duration().value_or(backoff.base);
  backoff.cap = field["cap"].duration().value_or(std::max(backoff.cap, backoff.base));
  backoff.growth = field["growth"].choice<Backoff::Growth>(kGrowths).value_or(backoff.growth);
  backoff.inner_follows_outer = field["inner_follows_outer"].boolean().value_or(false);
  backoff.jitter = read_jitter(field["jitter"], backoff.jitter);
  return backoff;
}

std::vector<int> read_statuses(const Field& field) {
  std::vector<int> statuses;
  for (const Field& item : field.one_or_more())
    statuses.push_back(static_cast<int>(item.integer(200, 599).value_or(0)));
  return statuses;
}

RetryRule read_rule(const Field& field) {
  static constexpr auto kSigns = std::to_array<std::string_view>(
      {"limit", "server_error", "no_reply", "secondary_text", "abuse_text", "primary_text",
       "rate_limited_type", "remaining_zero", "retry_after", "unexplained"});
  static constexpr auto kWaits =
      std::to_array<std::string_view>({"advised", "backoff", "retry_after", "reset", "pause"});
  RetryRule rule;
  field.has_keys({"when", "status", "except_status", "except_method", "wait", "retries", "inner"});
  for (const Field& sign : field["when"].one_or_more()) {
    rule.when |= static_cast<Signs>(1U << sign.choice(kSigns).value_or(0));
  }
  rule.statuses = read_statuses(field["status"]);
  rule.except_statuses = read_statuses(field["except_status"]);
  for (const Field& item : field["except_method"].one_or_more()) {
    const auto method = method_named(item.text().value_or(""));
    if (!method) item.fail("expected an HTTP method, such as PATCH");
    rule.except_methods.push_back(method.value_or(Method::kGet));
  }
  rule.wait = field["wait"].choice<RetryRule::Wait>(kWaits).value_or(rule.wait);
  rule.retries = read_bound(field["retries"], 0, kUnlimited);
  rule.inner = field["inner"].boolean().value_or(false);
  return rule;
}

std::vector<RetryRule> read_rules(const Field& field) {
  if (!field) return {{.when = kLimit | kServerError | kNoReply}};
  std::vector<RetryRule> rules;
  for (const Field& item : field.items()) rules.push_back(read_rule(item));
  return rules;
}

std::vector<Budget> read_budgets(const Field& field, std::span<const std::string_view> pools) {
  using enum Budget::Counts;
  static constexpr auto kNames =
      std::to_array<std::string_view>({"content_minute", "content_hour", "issues_minute", "issues_hour",
                                       "rest_points", "graphql_points", "requests"});
  // The names past these are pools.
  static constexpr std::array kCounts{kContent,    kContent,       kIssues,  kIssues,
                                      kRestPoints, kGraphqlPoints, kRequests};
  std::vector<std::string_view> names{kNames.begin(), kNames.end()};
  names.insert(names.end(), routes::kPoolNames.begin(), routes::kPoolNames.end());
  for (const std::string_view pool : pools) {
    if (std::ranges::find(names, pool) == names.end()) names.push_back(pool);
  }
  // The server counts a request when it arrives, which can be this much after it was permitted.
  constexpr Duration kPadding = 2s;
  std::vector<Budget> budgets;
  if (!is_on(field) || !field.has_keys(names)) return budgets;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Field entry = field[names[i]];
    const auto rate = is_on(entry) ? entry.rate() : std::nullopt;
    if (!rate) continue;
    if (rate->count < 1 || rate->count > 1e12 || std::floor(rate->count) != rate->count) {
      entry.fail("a budget is a whole number, at least 1, in a window; write 1/2s for 0.5/s");
      continue;
    }
    budgets.push_back({std::string{names[i]}, i < kCounts.size() ? kCounts[i] : kPool,
                       static_cast<std::int64_t>(rate->count), rate->per + std::min(kPadding, rate->per / 2),
                       combine(hash_text(names[i]), static_cast<std::uint64_t>(rate->per.count()))});
  }
  return budgets;
}

std::optional<PauseRule> read_pause(const Field& field) {
  if (!is_on(field) || !field.has_keys({"base", "cap", "growth", "grow_after", "jitter", "aligned"}))
    return std::nullopt;
  return PauseRule{{field["base"].duration().value_or(kFallbackWait), field["cap"].duration().value_or(10min),
                    field["growth"].number(1, 100).value_or(2), read_bound(field["grow_after"], 1, 1)},
                   field["aligned"].boolean().value_or(false),
                   read_jitter(field["jitter"], {.share = 0.25})};
}

std::optional<BreakerRule> read_breaker(const Field& field) {
  if (!is_on(field) || !field.has_keys({"after", "open_for", "shared_for"})) return std::nullopt;
  BreakerRule rule;
  rule.after = read_bound(field["after"], 1, rule.after);
  rule.open_for = read_time_limit(field["open_for"]).value_or(rule.open_for);
  rule.shared_for =
      field["shared_for"].duration().value_or(rule.open_for < kForever ? rule.open_for : rule.shared_for);
  return rule;
}

void read_holds(const Field& field, Policy& policy) {
  if (!is_on(field)) return;
  std::vector<std::string_view> names{routes::kPoolNames.begin(), routes::kPoolNames.end()};
  names.emplace_back("others");
  if (!field.has_keys(names)) return;
  for (const Field& entry : field.entries()) {
    const std::int64_t threshold = entry.integer(0, kMostCounted).value_or(0);
    if (entry.key() == "others") {
      policy.hold_others_below = threshold;
    } else {
      policy.hold_below.emplace_back(entry.key(), threshold);
    }
  }
}

}  // namespace

document::Node resolve_policy(const Field& field, const std::filesystem::path& folder) {
  return document::resolve_extends(field, {"policy", builtin_policies()}, folder);
}

Policy decode_policy(const Field& field, std::span<const std::string_view> pools) {
  Policy policy;
  field.has_keys({"version",
                  "name",
                  "extends",
                  "imitates",
                  "gap",
                  "max_in_flight",
                  "retries_need_slot",
                  "timeout",
                  "attempts",
                  "deadline",
                  "backoff",
                  "retry",
                  "hold_below",
                  "budget",
                  "pause",
                  "shared_pause",
                  "breaker",
                  "shared",
                  "etags",
                  "check_before_resend",
                  "settle",
                  "pulls_are_issues",
                  "learn"});
  field.check_version(1);
  policy.name = field["name"].text().value_or("custom");
  policy.imitates = field["imitates"].text().value_or("");
  policy.gap = read_gaps(field["gap"]);
  policy.max_in_flight = read_bound(field["max_in_flight"], 1, kUnlimited);
  policy.retries_need_slot = field["retries_need_slot"].boolean().value_or(true);
  policy.timeout = read_time_limit(field["timeout"]);
  policy.attempts = read_bound(field["attempts"], 1, 1);
  policy.uses_job_deadline = field["deadline"].is("job");
  policy.deadline = policy.uses_job_deadline ? kDeadlineOutsideJobs : read_time_limit(field["deadline"]);
  policy.backoff = read_backoff(field["backoff"]);
  policy.retry = read_rules(field["retry"]);
  read_holds(field["hold_below"], policy);
  policy.budget = read_budgets(field["budget"], pools);
  policy.pulls_are_issues = field["pulls_are_issues"].boolean().value_or(false);
  policy.pause = read_pause(field["pause"]);
  policy.shared_pause =
      policy.pause && field["shared_pause"] ? read_pause(field["shared_pause"]) : std::nullopt;
  policy.learn = field["learn"].boolean().value_or(false);
  policy.breaker = read_breaker(field["breaker"]);
  policy.shared = field["shared"].boolean().value_or(false);
  policy.etags = field["etags"].boolean().value_or(false);
  policy.check_before_resend = field["check_before_resend"].boolean().value_or(false);
  policy.settle = field["settle"].duration().value_or(policy.settle);
  for (RetryRule& rule : policy.retry) {
    if (!policy.pause && rule.wait == RetryRule::Wait::kPause) rule.wait = RetryRule::Wait::kAdvised;
  }
  return policy;
}

Policy load_policy(std::string_view name_or_file) {
  document::Problems problems;
  const document::Node given = document::parse_flag_value(name_or_file, "policy");
  const document::Node resolved = resolve_policy(Field{given, problems}, {});
  Policy policy = decode_policy(Field{resolved, problems});
  problems.throw_if_any();
  return policy;
}

}  // namespace cao::client
