#include "client/honest_write.hpp"

#include "client/json.hpp"

namespace cao::client {
namespace {

/// How far before the first send a look-up reaches, for clocks that are only roughly known.
constexpr Duration kClockSlack = 10min;
constexpr int kCreated = 201;
constexpr std::string_view kMarkerStart = "<!-- cao:";
constexpr std::string_view kBodyEnd = "\"}";

void append_member(std::string& json, std::string_view name, std::string_view value) {
  json.append("\"").append(name).append("\":\"");
  append_json_escaped(json, value);
  json += "\",";
}

}  // namespace

void HonestWrite::prepare(const Draft& draft) {
  marked_ = !draft.key.empty();
  resumed_ = draft.maybe_sent_at && marked_;
  first_sent_at_ = draft.maybe_sent_at.value_or(WallTime{});
  lookup_ = resumed_ ? std::make_unique<Lookup>(Lookup{.quiet_for = draft.quiet_for}) : nullptr;

  Request& request = call_.request;
  request.method = Method::kPost;
  // Growing by doubling would leave a third of it unused.
  request.target.reserve(draft.repository.size() + std::string_view{"/repos//issues/123456/comments"}.size());
  request.target.assign("/repos/").append(draft.repository);
  request.target += draft.creates == Content::kPull ? "/pulls" : "/issues";
  request.body = "{";
  if (draft.creates == Content::kComment) {
    request.target += '/';
    append_integer(request.target, draft.issue);
    request.target += "/comments";
  } else {
    append_member(request.body, "title", draft.title);
  }
  if (draft.creates == Content::kPull) {
    append_member(request.body, "head", draft.head);
    append_member(request.body, "base", draft.base);
  }
  request.body += R"("body":")";
  append_json_escaped(request.body, draft.body);
  if (marked_) request.body.append("\\n\\n").append(kMarkerStart).append(draft.key).append(" -->");
  request.body += kBodyEnd;
}

std::string_view HonestWrite::marker() const {
  std::string_view body = write().body;
  body.remove_suffix(kBodyEnd.size());
  return body.substr(body.rfind(kMarkerStart));
}

Action HonestWrite::begin(Instant now, const Context& context, const Intent& intent) {
  const Policy& policy = context.policy();
  call_.doubt_unexplained_refusals(policy.check_before_resend && marked_);
  if (!resumed_) {
    first_sent_at_ = context.transport->clock.at(now);
    return call_.start(now, context, intent);
  }
  const Duration unsettled = policy.settle - std::exchange(lookup_->quiet_for, 0s);
  *lookup_ = {.write_intent = intent, .write_result = {.failure = Failure::kReply}, .resend_at = now};
  if (unsettled > 0s) lookup_->settles_at = now + std::min(unsettled, policy.settle);
  call_.enter(context.with_deadline(now));
  begin_lookup();
  return look(now);
}

std::optional<Action> HonestWrite::after_call(Instant now, const Response* success) {
  return looking_up() ? after_page(now, success) : after_write(now, success);
}

std::optional<Action> HonestWrite::after_write(Instant now, const Response* success) {
  if (success != nullptr && (on_delivered || success->status != kCreated)) {
    const json::Item created = json::read_item(success->body).value_or(json::Item{});
    if (success->status != kCreated && created.id == 0) {
      // Such as a proxy's sign-in page, which says nothing of the write.
      result_.failure = Failure::kUnreadable;
      result_.maybe_landed = true;
    } else if (on_delivered) {
      on_delivered(created.id, created.html_url);
    }
  }
  const Policy& policy = call_.context().policy();
  if (success != nullptr || !result_.maybe_landed || !policy.check_before_resend || !marked_)
    return std::nullopt;
  if (!lookup_) lookup_ = std::make_unique<Lookup>();
  lookup_->write_intent = call_.intent();
  lookup_->write_result = result_;
  lookup_->write_retrier = call_.retrier();
  lookup_->resend_at = call_.resend_at();
  begin_lookup();
  return settle_then_look(now, std::max(now + policy.settle, call_.resend_at().value_or(now)));
}

void HonestWrite::begin_lookup() {
  lookup_->write = call_.request;
  lookup_->active = true;
}

Action HonestWrite::settle_then_look(Instant now, Instant until) {
  lookup_->settling = true;
  return call_.wait(now, until, WaitReason::kSettle);
}

Action HonestWrite::wake(Instant now) {
  return lookup_ && std::exchange(lookup_->settling, false) ? look(now) : call_.resume(now);
}

WallTime HonestWrite::earliest_creation() const {
  return first_sent_at_ + call_.context().account->server_ahead;
}

Action HonestWrite::look(Instant now) {
  lookup_->since = earliest_creation() - kClockSlack;
  std::string target = lookup_->write.target;
  // Pull requests are listed among the issues, and only that listing can be cut by time.
  if (target.ends_with("/pulls")) target.replace(target.size() - 5, 5, "issues");
  target += target.ends_with("/issues") ? "?state=all&per_page=100&since=" : "?per_page=100&since=";
  append_iso_time(target, lookup_->since);
  return get(now, target, {.essential = true});
}

std::optional<Action> HonestWrite::after_page(Instant now, const Response* success) {
  if (success == nullptr) return end_lookup(result_.failure, true);
  const auto items = json::read_items(success->body);
  if (!items) return end_lookup(Failure::kUnreadable, true);
  const std::string_view wanted = marker();
  for (const json::Item& item : *items) {
    if (!contains(item.body, wanted)) continue;
    if (on_delivered) on_delivered(item.id, item.html_url);
    return end_lookup(Failure::kNone, false);
  }
  // This reply may be the first to show that our clock is fast, and that the listing began too late.
  if (earliest_creation() < lookup_->since + kClockSlack / 2) return look(now);
  if (const auto next = linked(*success, "next")) return get(now, *next, {.essential = true});
  if (const auto settled = std::exchange(lookup_->settles_at, std::nullopt))
    return *settled > now ? settle_then_look(now, *settled) : look(now);

  end_lookup(lookup_->write_result.failure, false);
  if (!lookup_->resend_at) return std::nullopt;
  return call_.start(now, call_.context(), lookup_->write_intent, lookup_->write_retrier);
}

std::optional<Action> HonestWrite::end_lookup(Failure failure, bool maybe_landed) {
  if (lookup_->write_result.attempts > 0) result_ = lookup_->write_result;
  result_.failure = failure;
  result_.maybe_landed = maybe_landed;
  lookup_->active = lookup_->settling = false;
  std::swap(call_.request, lookup_->write);
  return std::nullopt;
}

}  // namespace cao::client
