#include "live/api_request.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/endpoint.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "live/files.hpp"

namespace cao::live {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostInputBytes = std::size_t{100} << 20;
constexpr std::size_t kDeepestKey = 32;

std::string fill_placeholders(std::string text, std::string_view repository) {
  const auto [owner, name] = split_once(repository, "/");
  for (const auto& [placeholder, value] : {std::pair{std::string_view{"{owner}"}, owner}, {"{repo}", name}}) {
    for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += value.size()) {
      if (name.empty()) throw InputError{"{owner} and {repo} need GH_REPO=OWNER/REPO in the environment"};
      text.replace(at, placeholder.size(), value);
    }
  }
  return text;
}

/// Escapes all but letters, digits and `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept = "-_.~") {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    encoded +=
        std::isalnum(byte) != 0 || contains(kept, {&c, 1}) ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

Json typed_value(std::string_view text, std::string_view repository) {
  if (text.starts_with('@')) return read_text(text.substr(1), kMostInputBytes);
  if (text == "true" || text == "false") return text == "true";
  if (text == "null") return nullptr;
  if (const auto integer = parse_exactly<std::int64_t>(text)) return *integer;
  return fill_placeholders(std::string{text}, repository);
}

struct Parameter {
  std::string key;
  std::optional<Json> value;  ///< Nothing for "key[]" alone, which is an empty array.
};

std::vector<Parameter> parameters_of(const ApiCall& call) {
  std::vector<Parameter> parameters;
  for (const bool typed : {false, true}) {
    for (const std::string& field : typed ? call.typed_fields : call.raw_fields) {
      const auto [key, text] = split_once(field, "=");
      const bool has_value = contains(field, "=");
      if (key.empty() || (!has_value && !key.ends_with("[]"))) {
        throw InputError{fmt::format("the field \"{}\" is not KEY=VALUE", printable(key))};
      }
      Parameter& parameter = parameters.emplace_back(Parameter{std::string{key}});
      if (has_value) parameter.value.emplace(typed ? typed_value(text, call.repository) : Json(text));
    }
  }
  return parameters;
}

/// "a[b][]" is a, b and an empty step.
std::vector<std::string> steps_of(std::string_view key) {
  std::vector<std::string> steps;
  for (std::string_view step : split(key, '[')) {
    if (!steps.empty() && step.ends_with(']')) step.remove_suffix(1);
    steps.emplace_back(step);
  }
  if (steps.size() > kDeepestKey) throw InputError{"a field's key is nested more than 32 deep"};
  return steps;
}

/// "a[][x]" and "a[][y]" fill one element, and a second "a[][x]" starts the next.
bool continues_last_element(const Json& array, std::span<const std::string> later) {
  if (array.empty() || later.empty() || !array.back().is_object()) return false;
  return !array.back().contains(later.front()) || later.size() > 1;
}

void place(Json& root, const Parameter& parameter) {
  const auto clash = [&] {
    return InputError{fmt::format("the field \"{}\" clashes with an earlier one", printable(parameter.key))};
  };
  const std::vector<std::string> steps = steps_of(parameter.key);
  Json* at = &root;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (at->is_null()) *at = steps[i].empty() ? Json::array() : Json::object();
    if (steps[i].empty() ? !at->is_array() : !at->is_object()) throw clash();
    if (i + 1 == steps.size() && !parameter.value) return;
    if (steps[i].empty() && !continues_last_element(*at, std::span{steps}.subspan(i + 1))) at->emplace_back();
    at = steps[i].empty() ? &at->back() : &(*at)[steps[i]];
  }
  if (!at->is_null()) throw clash();
  *at = *parameter.value;
}

std::string body_from(const std::vector<Parameter>& parameters, bool graphql) {
  Json body = Json::object();
  for (const Parameter& parameter : parameters) {
    const bool variable = graphql && parameter.key != "query" && parameter.key != "operationName";
    place(variable ? body["variables"] : body, parameter);
  }
  try {
    return body.dump();
  } catch (const Json::type_error&) {
    throw InputError{"a field is not UTF-8 text"};
  }
}

void append_query(std::string& target, const Parameter& parameter) {
  if (!parameter.value) return;
  const Json& value = *parameter.value;
  const std::string text = value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
  target += contains(target, "?") ? '&' : '?';
  target += percent_encoded(parameter.key) + '=' + percent_encoded(text);
}

Headers headers_from(const std::vector<std::string>& lines) {
  Headers headers;
  for (const std::string& line : lines) {
    // The line is not quoted, as it may hold a credential.
    if (!contains(line, ":")) throw InputError{"a header is written \"Name: value\""};
    const auto [name, value] = split_once(line, ":");
    headers.add(name, value);
  }
  return headers;
}

const Json* find_page_info(const Json& value, std::size_t depth = 0) {
  if (!value.is_structured() || depth > kDeepestKey) return nullptr;
  if (value.contains("pageInfo")) return &value["pageInfo"];
  for (const Json& child : value) {
    if (const Json* found = find_page_info(child, depth + 1)) return found;
  }
  return nullptr;
}

}  // namespace

Request build_request(const ApiCall& call) {
  const std::vector<Parameter> parameters = parameters_of(call);
  Request request{
      .method = call.method.value_or(parameters.empty() && !call.input ? Method::kGet : Method::kPost),
      .target = percent_encoded(fill_placeholders(call.path, call.repository), "-_.~%:/?[]@!$&'()*+,;="),
      .headers = headers_from(call.headers)};
  if (!request.target.starts_with('/') && !contains(split_once(request.target, "?").first, "://")) {
    request.target.insert(0, "/");
  }
  const bool graphql = endpoint_of(request).is_graphql();
  if (call.input || is_safe(request.method)) {
    for (const Parameter& parameter : parameters) append_query(request.target, parameter);
    // With a content type of its own, it may be any bytes, such as a release's asset.
    const auto read = request.headers.find("content-type") ? read_file : read_text;
    if (call.input) request.body = read(*call.input, kMostInputBytes);
  } else if (!parameters.empty()) {
    request.body = body_from(parameters, graphql);
  }
  if (!call.paginate) return request;
  if (graphql ? call.input || endpoint_of(request).writes : request.method != Method::kGet) {
    throw InputError{"--paginate is for a GET, or a GraphQL query in fields; with fields, add -X GET"};
  }
  if (!graphql && !query_value(request.target, "per_page"))
    append_query(request.target, {"per_page", Json(100)});
  return request;
}

bool advance_cursor(Request& request, const Response& reply) {
  const Json page = Json::parse(reply.body, nullptr, false);
  const Json* info = find_page_info(page);
  if (info == nullptr || !info->contains("hasNextPage") || (*info)["hasNextPage"] != true) return false;
  if (!info->contains("endCursor") || !(*info)["endCursor"].is_string()) return false;
  if (!contains(request.body, "$endCursor")) {
    throw InputError{"there are more pages, but the query has no $endCursor variable to reach them"};
  }
  Json body = Json::parse(request.body);
  body["variables"]["endCursor"] = (*info)["endCursor"];
  request.body = body.dump();
  return true;
}

}  // namespace cao::live
