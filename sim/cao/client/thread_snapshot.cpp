#include "cao/client/thread_snapshot.hpp"

#include <algorithm>

#include "cao/client/json.hpp"

namespace cao::client {

void ThreadSnapshot::prepare(std::string_view repository, std::int64_t issue, std::size_t tail) {
  first_target_.assign("/repos/").append(repository).append("/issues/");
  append_integer(first_target_, issue);
  first_target_ += "/comments?per_page=100";
  tail_ = tail;
  stage_ = Stage::kFirstPage;
}

Action ThreadSnapshot::begin(Instant now, const Context& context, const Intent& intent) {
  if (stage_ == Stage::kFetched) return {Action::Kind::kDone};
  stage_ = Stage::kFirstPage;
  taken_ = 0;
  prepare_get(first_target_);
  return call_.start(now, context, intent);
}

std::optional<Action> ThreadSnapshot::after_call(Instant now, const Response* success) {
  const auto next = success != nullptr ? after_page(now, *success) : std::nullopt;
  if (next) return next;
  comments_.resize(taken_);
  if (result_.ok()) stage_ = Stage::kFetched;
  return std::nullopt;
}

std::optional<Action> ThreadSnapshot::after_page(Instant now, const Response& page) {
  if (stage_ == Stage::kFirstPage) {
    const auto last = linked(page, "last");
    stage_ = last ? Stage::kBackwards : Stage::kForwards;
    if (last) {
      // It is parsed only if the tail reaches back to it.
      first_page_ = page.body;
      return follow(now, page, "last");
    }
  }
  return stage_ == Stage::kBackwards ? step_backwards(now, page) : step_forwards(now, page);
}

std::optional<Action> ThreadSnapshot::step_backwards(Instant now, const Response& page) {
  // The thread has grown since the first page, or its cached copy, named this one as the last.
  if (taken_ == 0 && linked(page, "last") && linked(page, "next")) return follow(now, page, "last");
  const auto previous = linked(page, "prev");
  if (!take(page.body, true) || taken_ >= tail_ || !previous) return std::nullopt;
  if (query_value(*previous, "page") != "1") return follow(now, page, "prev");
  take(first_page_, true);
  return std::nullopt;
}

/// For a thread of one page, or a server that names no last page.
std::optional<Action> ThreadSnapshot::step_forwards(Instant now, const Response& page) {
  return take(page.body, false) ? follow(now, page, "next") : std::nullopt;
}

bool ThreadSnapshot::take(const std::string& page, bool older) {
  const auto items = json::read_items(page, older ? tail_ - taken_ : tail_);
  if (!items) {
    result_.failure = Failure::kUnreadable;
    return false;
  }
  comments_.resize(std::max(comments_.size(), taken_ + items->size()));
  const auto first_new = comments_.begin() + static_cast<std::ptrdiff_t>(taken_);
  auto end = first_new;
  for (const json::Item& item : *items) {
    end->id = item.id;
    end->author = item.author;
    end++->body = item.body;
  }
  taken_ = std::min(tail_, taken_ + items->size());
  std::rotate(comments_.begin(), older ? first_new : end - static_cast<std::ptrdiff_t>(taken_), end);
  return true;
}

}  // namespace cao::client
