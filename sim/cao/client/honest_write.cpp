#include "cao/client/honest_write.hpp"

#include "cao/client/json.hpp"

namespace cao::client {
namespace {

constexpr std::string_view kMarkerStart = "<!-- cao:";
constexpr std::string_view kMarkerEnd = " -->";
constexpr std::string_view kBodyEnd = "\"}";

void append_member(std::string& json, std::string_view name, std::string_view value) {
  json.append("\"").append(name).append("\":\"");
  append_json_escaped(json, value);
  json += "\",";
}

/// Ours is the last in a body. One before it is quoted from elsewhere.
bool is_marked_with(std::string_view body, std::string_view marker) {
  return contains(body, marker) && body.substr(body.rfind(kMarkerStart)).starts_with(marker);
}

}  // namespace

std::size_t marker_length(std::size_t key_length) {
  return std::string_view{"\n\n"}.size() + kMarkerStart.size() + key_length + kMarkerEnd.size();
}

void HonestWrite::prepare(const Draft& draft) {
  key_is_secret_ = draft.key_is_secret;
  any_author_counts_ = draft.key_is_secret && draft.had_other_senders;
  const bool resumed = draft.maybe_sent_at && !draft.key.empty();
  if (!lookup_ && !draft.key.empty()) lookup_ = std::make_unique<Lookup>();
  if (lookup_) {
    *lookup_ = {.findable = !draft.key.empty(),
                .resumed = resumed,
                .account = OwnAccount{draft.author},
                .first_sent_at = draft.maybe_sent_at.value_or(WallTime{}),
                .quiet_for = resumed ? draft.quiet_for : 0s};
  }

  Request& request = call_.request;
  request.method = Method::kPost;
  // Growing by doubling would leave each of many writes with room to spare.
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
  if (findable()) request.body.append("\\n\\n").append(kMarkerStart).append(draft.key).append(kMarkerEnd);
  request.body += kBodyEnd;
}

std::string_view HonestWrite::marker() const {
  if (!findable()) return {};
  std::string_view body = write().body;
  body.remove_suffix(kBodyEnd.size());
  return body.substr(body.rfind(kMarkerStart));
}

void HonestWrite::on_written(const Response& success) {
  if (!on_delivered) return;
  const auto created = json::read_item(success.body);
  on_delivered(created->id, created->html_url);
}

Action HonestWrite::look(Instant now) {
  std::string listing = lookup_->first_target;
  // Pull requests are listed among the issues, and only that listing can be cut by time.
  if (listing.ends_with("/pulls")) listing.replace(listing.size() - 5, 5, "issues");
  listing += listing.ends_with("/issues") ? "?state=all&per_page=100" : "?per_page=100";
  return list(now, std::move(listing));
}

std::optional<Action> HonestWrite::after_look(Instant now, const Response* success) {
  if (success == nullptr) return end_lookup(result_.failure, true);
  const auto items = json::read_items(success->body);
  if (!items) return end_lookup(Failure::kUnreadable, true);
  const std::string_view wanted = marker();
  for (const json::Item& item : *items) {
    if (!is_marked_with(item.body, wanted)) continue;
    if (lookup_->account.has_question()) return ask_account(now);
    const std::optional<bool> ours = lookup_->account.is(item.author);
    if (ours == false && !any_author_counts_) continue;
    if (!ours && !key_is_secret_) return end_lookup(Failure::kUnknownAuthor, true);
    if (on_delivered) on_delivered(item.id, item.html_url);
    return end_lookup(Failure::kNone, false);
  }
  return after_page(now, *success, false);
}

}  // namespace cao::client
