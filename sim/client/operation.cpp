#include "client/operation.hpp"

namespace cao::client {

Action Operation::settle(Instant now, Action action, const Response* response) {
  while (action.kind == Action::Kind::kDone) {
    result_ = call_.result();
    if (const Response* cached = call_.cached_response()) response = cached;
    const auto next = after_call(now, result_.ok() ? response : nullptr);
    if (!next) break;
    action = *next;
    response = nullptr;
  }
  return action;
}

void Operation::prepare_get(std::string_view target) {
  call_.request.method = Method::kGet;
  call_.request.target = target;
  call_.request.body.clear();
}

Action Operation::get(Instant now, std::string_view target, const Intent& intent) {
  prepare_get(target);
  return call_.start(now, call_.context(), intent);
}

std::optional<std::string_view> Operation::linked(const Response& response, std::string_view relation) {
  return link_target(response.headers.find("link").value_or(""), relation);
}

}  // namespace cao::client
