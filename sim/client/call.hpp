#pragma once

#include <memory>

#include "client/action.hpp"
#include "client/permit.hpp"
#include "client/retrier.hpp"
#include "client/transport.hpp"

namespace cao::client {

/// The choke point: one request, from its first wait to its last retry. Fill `request`, call start(), and do
/// what each Action says. It can be started again once done.
///
/// Each attempt passes, in order: its lanes, an in-flight slot, the account's holds, the budget, the meter.
class Call {
 public:
  Request request;

  /// `earlier` continues the counts of a call that ended to let its write be looked up.
  Action start(Instant now, const Context& context, const Intent& intent, const Retrier& earlier = {});
  Action resume(Instant now);
  Action on_response(Instant now, const Response& response, bool may_have_arrived = true);
  Action on_answer(Instant now, std::optional<admission::Answer> answer);

  /// Gives back what an unfinished call holds.
  void cancel();

  /// Makes a 403 or 429 without explanation end the call as a 5xx does, for a write that can be looked up.
  void doubt_unexplained_refusals(bool doubt) { doubts_unexplained_ = doubt; }

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
  /// What start() was given, with what the URL says filled in.
  [[nodiscard]] Intent intent() const {
    return {endpoint_.creates, essential_, pool_name_, endpoint_.route, points_};
  }
  /// After kAskStore.
  [[nodiscard]] const admission::Change& change() const { return extras_.if_made()->permit.question(); }
  [[nodiscard]] const Result& result() const { return result_; }
  [[nodiscard]] const Retrier& retrier() const { return retrier_; }

  /// After a 304 to its own `if-none-match`, the reply that still holds.
  [[nodiscard]] const Response* cached_response() const {
    return result_.kind == Kind::kNotModified && is_conditional() ? &extras_.if_made()->cached->response
                                                                  : nullptr;
  }

  /// For a write that may have landed and that the policy would not resend unchecked: when it may be resent.
  [[nodiscard]] std::optional<Instant> resend_at() const {
    return extras_.if_made() != nullptr ? extras_.if_made()->resend_at : std::nullopt;
  }

  /// Lets wait() be used before the first start().
  void enter(const Context& context) { context_ = context; }

  /// A wait that the observer hears of, or the end of the call if it would pass the deadline.
  Action wait(Instant now, Instant until, WaitReason reason);

 private:
  /// Only budgets, ETags and checked resends need these.
  struct Extras {
    Permit permit;
    std::shared_ptr<const EtagCache::Entry> cached;
    std::optional<Instant> resend_at;
  };

  [[nodiscard]] bool is_conditional() const {
    return extras_.if_made() != nullptr && extras_.if_made()->cached;
  }

  Action advance(Instant now);
  Action step_back(Instant now, Instant until, WaitReason reason);
  Action send(Instant now);
  Action on_failure(Instant now, const Verdict& verdict, bool may_have_arrived);
  Action finish(Failure failure);

  void make_conditional();
  void learn_from(const Verdict& verdict, const Response& response, Instant now);
  void count_against_breaker(const Verdict& verdict, Instant now);
  bool follow_redirect(const Verdict& verdict);
  void release_slot();
  void end_flight();
  void emit(Event::Type type, Instant now, Duration wait = {}, WaitReason reason = {}) const;

  Context context_;
  Endpoint endpoint_;
  std::string_view pool_name_;
  std::uint64_t pool_ = 0;
  std::optional<std::int32_t> points_;
  Lazy<Extras> extras_;
  Retrier retrier_;
  Result result_;
  Lanes lanes_ = 0;
  Lanes lanes_ahead_ = 0;
  std::uint8_t redirects_ = 0;
  bool has_slot_ : 1 = false;
  bool in_flight_ : 1 = false;
  bool essential_ : 1 = false;
  bool parked_ : 1 = false;
  bool retrying_inside_ : 1 = false;
  bool doubts_unexplained_ : 1 = false;
};

}  // namespace cao::client
