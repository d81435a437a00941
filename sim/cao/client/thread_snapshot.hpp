#pragma once

#include <string>
#include <vector>

#include "cao/client/operation.hpp"

namespace cao::client {

struct Comment {
  std::int64_t id = 0;
  std::string author;
  std::string body;
};

/// The last comments of an issue, in a number of requests that does not depend on the thread's length: the
/// first page, the last, and those before the last until there are enough.
///
/// Callers share one snapshot. Once it holds the comments, starting it again is done at once, with no
/// request.
class ThreadSnapshot final : public Operation {
 public:
  void prepare(std::string_view repository, std::int64_t issue, std::size_t tail = 50);

  /// Oldest first, once it is done.
  [[nodiscard]] const std::vector<Comment>& comments() const { return comments_; }

 private:
  enum class Stage : std::uint8_t { kFirstPage, kBackwards, kForwards, kFetched };

  Action begin(Instant now, const Context& context, const Intent& intent) override;
  std::optional<Action> after_call(Instant now, const Response* success) override;

  std::optional<Action> after_page(Instant now, const Response& page);
  std::optional<Action> step_backwards(Instant now, const Response& page);
  std::optional<Action> step_forwards(Instant now, const Response& page);
  bool take(const std::string& page, bool older);

  std::string first_target_;
  std::string first_page_;
  std::vector<Comment> comments_;
  std::size_t taken_ = 0;  // Until it is done, the comments past these are only buffers to reuse.
  std::size_t tail_ = 0;
  Stage stage_ = Stage::kFirstPage;
};

}  // namespace cao::client
