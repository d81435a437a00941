#pragma once

#include <memory>
#include <string>

#include "client/operation.hpp"

namespace cao::client {

/// A new comment, issue or pull request.
struct Draft {
  Content creates = Content::kComment;
  std::string_view repository;  ///< "owner/name"
  std::int64_t issue = 0;       ///< For a comment.
  std::string_view title;       ///< For an issue or pull request.
  std::string_view head;        ///< For a pull request.
  std::string_view base;
  std::string_view body;

  /// Letters, digits, '-' and '_', hidden in the body. It must differ between writes that are meant to be
  /// separate. Without one the write cannot be looked up.
  std::string_view key;
  /// When an earlier process may have begun to send this key, by the local clock. It is looked up first.
  std::optional<WallTime> maybe_sent_at;
  /// How long ago, at least, that process last sent it. So much of `settle` has passed already.
  Duration quiet_for{};
};

/// Creates content, and says truthfully whether it arrived: see Result::delivery(). Under
/// `check_before_resend`, a write that may have landed is looked for, `settle` later, before it is sent
/// again.
class HonestWrite final : public Operation {
  // First, where they fit in the base's padding.
  bool marked_ = false;
  bool resumed_ = false;

 public:
  /// Copies what it needs.
  void prepare(const Draft& draft);

  /// The write as it is sent. After a failure its body is still here.
  [[nodiscard]] const Request& write() const { return looking_up() ? lookup_->write : call_.request; }
  [[nodiscard]] bool looking_up() const { return lookup_ && lookup_->active; }

  /// If set, it is handed the id and web address of what was created.
  Callback<void(std::int64_t id, std::string_view url)> on_delivered;

 private:
  /// Rarely needed, so it is allocated apart.
  struct Lookup {
    bool active = false;
    bool settling = false;
    Request write;
    Intent write_intent;
    Result write_result;
    Retrier write_retrier;
    std::optional<Instant> resend_at;
    WallTime since;
    Duration quiet_for{};
    /// Set during a first look that does not wait for `settle`, and so proves nothing by finding nothing.
    std::optional<Instant> settles_at;
  };

  Action begin(Instant now, const Context& context, const Intent& intent) override;
  Action wake(Instant now) override;
  std::optional<Action> after_call(Instant now, const Response* success) override;
  [[nodiscard]] bool in_doubt() const override { return looking_up(); }

  std::optional<Action> after_write(Instant now, const Response* success);
  std::optional<Action> after_page(Instant now, const Response* success);
  Action settle_then_look(Instant now, Instant until);
  void begin_lookup();
  Action look(Instant now);
  std::optional<Action> end_lookup(Failure failure, bool maybe_landed);
  [[nodiscard]] WallTime earliest_creation() const;
  [[nodiscard]] std::string_view marker() const;

  WallTime first_sent_at_;
  std::unique_ptr<Lookup> lookup_;
};

}  // namespace cao::client
