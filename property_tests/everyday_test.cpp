#include "everyday.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cao/client/policy_file.hpp"
#include "cao/core/hash.hpp"
#include "cao/core/random.hpp"
#include "cao/core/text.hpp"
#include "model/bounds/modeled.hpp"
#include "model/scenario/decode.hpp"
#include "model/scenario/estimate.hpp"

namespace cao::testing {
namespace {

class EverydayAuthor {
 public:
  EverydayAuthor(std::uint64_t number, Edit edit, bool in_tens)
      : chance_{RandomStream{number}.child("everyday")}, edit_{std::move(edit)}, in_tens_{in_tens} {}

  /// With "$n" for its scale. `rate` tells whether that is a rate.
  std::string body(bool& rate) {
    std::vector<std::string> github;
    if (one_in(6)) github.push_back("faults: [" + fault() + "]");
    if (one_in(8))
      github.emplace_back(pick({"secondary_windows: fixed", "block: 1m..3m", "latency: 300ms..2s"}));
    const std::string identity =
        pick({"{}", "{}", "{kind: installation, repositories: 60}", "{kind: actions}",
              "{background: {people: {core: 800/h, content: 60/h}}}"});
    const std::string launch = pick({"once", "once", "every", "cron", "rate"});
    rate = launch == "rate";
    std::vector<std::string> fleets{fleet(edit_.renamed ? "zebra" : "bots", launch, true)};
    for (const char* name : {"digest", "extra"}) {
      if (one_in(3))
        fleets.push_back(fleet(edit_.renamed ? std::string{"a-"} + name : name,
                               launch == "once" ? "once" : pick({"cron", "every", "rate"}), false));
    }
    if (edit_.reordered) std::ranges::reverse(fleets);
    return fmt::format("scale: n\ngithub: {{{}}}\nidentities: {{{}: {}}}\nfleets:\n{}", join(github, ", "),
                       edit_.renamed ? "other" : "me", identity, join(fleets, ""));
  }

  double load_factor() { return static_cast<double>(chance_.draw(CountRange{50, 140})) / 100; }

 private:
  bool one_in(std::int64_t times) { return chance_.draw(CountRange{1, times}) == 1; }
  std::string pick(std::initializer_list<const char*> words) {
    return words.begin()[chance_.draw(CountRange{0, std::ssize(words) - 1})];
  }

  std::string fault() {
    const std::string kind = pick({"respond: 502", "respond: drop",
                                   "match: comment, respond: 502, committed: true", "respond: secondary"});
    return fmt::format("{{{}, probability: {}}}", kind, pick({"0.01%", "0.2%", "1%", "3%"}));
  }

  std::string amount(std::string_view verb, std::int64_t most) {
    std::int64_t high = chance_.draw(CountRange{1, most});
    std::int64_t low = one_in(3) ? high : chance_.draw(CountRange{0, high});
    if (in_tens_) {
      const std::int64_t ten = edit_.more == verb ? 11 : 10;
      std::tie(low, high) = std::pair{(low + 5) / 10 * ten, (high + 9) / 10 * ten};
    }
    if (edit_.fewer == verb) std::tie(low, high) = std::pair{std::max<std::int64_t>(0, low - 1), high - 1};
    return fmt::format("{0}{2}..{1}{2}", low, high, verb == "work" ? "s" : "");
  }

  std::string steps() {
    std::vector<std::string> steps;
    const auto add = [&](const char* verb, std::int64_t odds, std::int64_t most, const char* options = "") {
      if (one_in(odds)) steps.push_back(fmt::format("{{{}: {}{}}}", verb, amount(verb, most), options));
    };
    add("read", 1, one_in(4) ? 120 : 20);
    if (one_in(6)) steps.back() = fmt::format("{{repeat: 4, parallel: all, steps: [{}]}}", steps.back());
    add("search", 6, 2);
    add("query", 5, 6, ", points: 1..20");
    add("work", 2, 240);
    add("create_issue", 7, 2);
    add("write", 6, 4);
    if (!one_in(5)) add("comment", 1, one_in(5) ? 40 : 4);
    return join(steps, ", ");
  }

  std::string start(const std::string& launch, bool scaled) {
    std::string keys = pick(
        {"", "", "spread: 2m, ", "spread: 10m, ", "jitter: 5m, ", "delay: 0s..10m, ", "delay: 0s..1h, "});
    if (launch == "every") keys += "every: " + pick({"15m", "30m", "1h", "1h", "6h", "40m..80m"});
    if (launch == "cron")
      keys +=
          "cron: '" + pick({"*/20 * * * *", "0 * * * *", "0 */4 * * *", "0 0 * * *", "0 9 * * 1-5"}) + "'";
    if (launch == "rate") keys = "rate: " + (scaled ? "$n" : pick({"2/h", "20/h"}));
    return "{" + keys + "}";
  }

  std::string fleet(const std::string& name, const std::string& launch, bool scaled) {
    const auto policies = client::builtin_policies();
    std::string keys = fmt::format(
        "policy: {}",
        policies[static_cast<std::size_t>(chance_.draw(CountRange{0, std::ssize(policies) - 1}))].name);
    if (launch != "rate") keys += ", jobs: " + (scaled ? "$n" : pick({"1", "3"}));
    keys += ", start: " + start(launch, scaled);
    keys += pick({"", "", "", ", runners: 20", ", runners: 4", ", replicas: 2, concurrency: 10"});
    keys += pick({"", "", "", "", ", finish_within: 15m", ", timeout: 30m", ", admission: {grant: 600}"});
    return fmt::format("  {}: {{{}, steps: [{}]}}\n", name, keys, steps());
  }

  RandomStream chance_;
  Edit edit_;
  bool in_tens_;
};

std::string with_load(std::int64_t load, bool rate, const std::string& body) {
  return fmt::format("params: {{n: {}{}}}\n{}", load, rate ? "/h" : "", body);
}

std::int64_t from_environment(const char* name, std::int64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
  return text != nullptr ? parse_integer(text).value() : otherwise;
}

}  // namespace

std::string everyday_scenario(std::uint64_t number, const Edit& edit, bool in_tens) {
  constexpr double kMostRequests = 50'000;
  bool rate = false;
  EverydayAuthor unedited{number, {}, in_tens};
  const std::string body = unedited.body(rate);
  const auto at = [&](std::int64_t load) {
    return scenario::decode(scenario::Source::parse(with_load(load, rate, body)));
  };
  // Beside a weekly cron line, a second fleet alone can be too large.
  if (scenario::expected_work(at(1)) > kMostRequests)
    return everyday_scenario(scramble(number), edit, in_tens);
  const auto fits = [&](std::int64_t load) {
    const scenario::Scenario scenario = at(load);
    return bounds::expected_use(scenario, 0).fits() &&
           scenario::expected_work(scenario) < kMostRequests / 1.4;
  };
  std::int64_t load = 1;
  while (fits(load + 1 + load / 8)) load += 1 + load / 8;
  load = std::max<std::int64_t>(1, std::llround(static_cast<double>(load) * unedited.load_factor()));
  return with_load(load, rate, EverydayAuthor{number, edit, in_tens}.body(rate));
}

std::int64_t cases_to_draw(std::int64_t in_ci) { return from_environment("CAO_CASES", in_ci); }
std::uint64_t first_case() { return static_cast<std::uint64_t>(from_environment("CAO_FIRST_CASE", 1)); }

}  // namespace cao::testing
