#include "core/endpoint.hpp"

#include <array>

#include "core/hash.hpp"

namespace cao {
namespace {

constexpr std::string_view kId = "{id}";

/// A path as its owner part and the segments after it, with what varies between calls replaced.
struct Shape {
  std::string_view scope;  // The template of the owner part; empty where there is none.
  std::string_view owner;
  std::int64_t first_id = 0;
  std::array<std::string_view, 6> segments;
  std::size_t size = 0;

  [[nodiscard]] bool is(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::equal(std::span{segments}.first(size), wanted);
  }
};

constexpr std::string_view kRepositoryScope = "/repos/{owner}/{repo}";

std::string_view take_segment(std::string_view& path) {
  std::size_t end = 1;
  while (end < path.size() && path[end] != '/') ++end;
  const std::string_view segment = path.empty() ? path : path.substr(1, end - 1);
  path.remove_prefix(std::min(end, path.size()));
  return segment;
}

bool is_commit_hash(std::string_view segment) {
  return segment.size() >= 40 && segment.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// Whether the rest of a path after this segment is a name that the user chose.
bool names_follow(std::string_view segment) {
  static constexpr auto kBeforeNames = std::to_array<std::string_view>(
      {"contents", "branches", "labels", "ref", "refs", "matching-refs", "tags", "compare", "collaborators",
       "members", "memberships", "teams", "environments", "secrets", "variables", "tarball", "zipball"});
  return std::ranges::find(kBeforeNames, segment) != kBeforeNames.end();
}

void take_scope(std::string_view& path, Shape& shape) {
  struct Scope {
    std::string_view prefix, pattern;
    int segments;
  };
  static constexpr auto kScopes = std::to_array<Scope>({{"/repos/", kRepositoryScope, 2},
                                                        {"/repositories/", kRepositoryScope, 1},
                                                        {"/orgs/", "/orgs/{org}", 1},
                                                        {"/users/", "/users/{user}", 1}});
  for (const Scope& scope : kScopes) {
    if (!path.starts_with(scope.prefix)) continue;
    path.remove_prefix(scope.prefix.size() - 1);
    const std::string_view from = path;
    for (int i = 0; i < scope.segments; ++i) take_segment(path);
    shape.scope = scope.pattern;
    shape.owner = from.substr(1, from.size() - path.size() - 1);
    return;
  }
}

Shape shape_of(std::string_view target) {
  std::string_view path = path_of(target);
  if (path.starts_with("/api/")) path.remove_prefix(path.starts_with("/api/v3/") ? 7 : 4);
  Shape shape;
  take_scope(path, shape);
  while (path.size() > 1 && shape.size < shape.segments.size()) {
    std::string_view segment = take_segment(path);
    if (shape.size > 0 && names_follow(shape.segments[shape.size - 1])) {
      segment = "{name}";
      path = {};
    } else if (const auto id = parse_exactly<std::int64_t>(segment); id || is_commit_hash(segment)) {
      if (shape.first_id == 0) shape.first_id = id.value_or(0);
      segment = kId;
    }
    shape.segments[shape.size++] = segment;
  }
  return shape;
}

Resource resource_of(const Shape& shape) {
  if (shape.scope == kRepositoryScope) {
    if (shape.is({"issues", kId, "comments"})) return Resource::kIssueComments;
    if (shape.is({"issues"})) return Resource::kIssues;
    if (shape.is({"pulls"})) return Resource::kPulls;
    return shape.is({"pulls", kId, "files"}) ? Resource::kPullFiles : Resource::kOther;
  }
  if (!shape.scope.empty()) return Resource::kOther;
  if (shape.is({"graphql"})) return Resource::kGraphql;
  if (shape.is({"rate_limit"})) return Resource::kRateLimit;
  if (shape.is({"app", "installations", kId, "access_tokens"})) return Resource::kAccessTokens;
  if (shape.segments[0] != "search") return Resource::kOther;
  return shape.segments[1] == "code" ? Resource::kCodeSearch : Resource::kSearch;
}

/// GitHub does not list what is content. The operations that it says send notifications stand in.
Content created_by_post(const Shape& shape, Resource resource) {
  if (resource == Resource::kIssues) return Content::kIssue;
  if (resource == Resource::kPulls) return Content::kPull;
  const std::string_view last = shape.size == 0 ? "" : shape.segments[shape.size - 1];
  if (last == "comments" || last == "replies") return Content::kComment;
  const bool notifies = last == "reviews" || last == "releases" || last == "discussions" ||
                        last == "invitations" || last == "requested_reviewers" || last == "sub_issues";
  return notifies ? Content::kOther : Content::kNothing;
}

/// Whether a definition in the JSON-encoded document starts with `mutation`. In doubt it says yes, because
/// only a query may be sent twice.
bool has_mutation(std::string_view body) {
  constexpr std::string_view kKeyword = "mutation";
  for (std::size_t at = body.find(kKeyword); at != std::string_view::npos; at = body.find(kKeyword, at + 1)) {
    const std::size_t after = at + kKeyword.size();
    if (after < body.size() && contains(" {(@\\,#", body.substr(after, 1))) return true;
  }
  return false;
}

Content created_by_mutation(std::string_view body) {
  if (contains(body, "createIssue")) return Content::kIssue;
  if (contains(body, "createPullRequest")) return Content::kPull;
  if (contains(body, "addComment") || contains(body, "addDiscussionComment")) return Content::kComment;
  const bool notifies = contains(body, "addPullRequestReview") || contains(body, "createDiscussion");
  return notifies ? Content::kOther : Content::kNothing;
}

}  // namespace

std::string_view Endpoint::pool() const {
  switch (resource) {
    case Resource::kGraphql:
      return "graphql";
    case Resource::kSearch:
      return "search";
    case Resource::kCodeSearch:
      return "code_search";
    default:
      return "core";
  }
}

Endpoint endpoint_of(const Request& request) {
  const Shape shape = shape_of(request.target);
  Endpoint endpoint{.resource = resource_of(shape), .number = shape.first_id};
  const auto repository_id = parse_exactly<std::uint64_t>(shape.owner);
  // 53 bits, so that the hash can serve as the id in JSON.
  endpoint.repository = repository_id ? *repository_id : hash_text(shape.owner) >> 11;
  endpoint.route = combine(static_cast<std::uint64_t>(request.method), shape.scope.size());
  for (std::size_t i = 0; i < shape.size; ++i)
    endpoint.route = hash_text(shape.segments[i], endpoint.route + 1);
  if (endpoint.is_graphql()) {
    endpoint.writes = has_mutation(request.body);
    if (endpoint.writes) endpoint.creates = created_by_mutation(request.body);
  } else {
    endpoint.writes = !is_safe(request.method);
    if (request.method == Method::kPost) endpoint.creates = created_by_post(shape, endpoint.resource);
  }
  return endpoint;
}

std::string route_template(std::string_view target) {
  const Shape shape = shape_of(target);
  std::string route{shape.scope};
  for (std::size_t i = 0; i < shape.size; ++i) route.append("/").append(shape.segments[i]);
  return route.empty() ? "/" : route;
}

}  // namespace cao
