#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cao/core/json_parser.hpp"

// The few things that the client reads from JSON bodies.
namespace cao::client::json {

/// A value whose views last as long as it does, or nothing.
template <typename T>
class Parsed {
 public:
  Parsed() = default;
  Parsed(T value, JsonParser source) : value_{std::move(value)}, source_{std::move(source)} {}

  explicit operator bool() const { return source_ != nullptr; }
  /// Without a value, an empty one.
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }

 private:
  T value_;
  JsonParser source_;
};

struct Problem {
  std::string_view message;
  std::string_view type;
  std::string_view code;
  std::string_view field;  ///< The top-level field at which GraphQL's `path` starts.
  bool is_nested = false;  ///< The path leads below that.
};

struct Complaint {
  std::string_view message;
  std::vector<Problem> errors;
  std::vector<std::string_view> null_fields;  ///< Of GraphQL's `data`.
  bool has_data = false;                      ///< Some field of GraphQL's `data` is not null.
};

/// The top-level `message` and `errors`; nothing if the body is not a JSON object.
Parsed<Complaint> read_complaint(const std::string& body);

/// The `message` of a body that starts with it, needs no unescaping and has no `errors`, as nearly every
/// refusal does. To parse one would cost more than all the rest of its request.
std::optional<std::string_view> lone_message(std::string_view body);

/// A comment, an issue or a changed file.
struct Item {
  std::int64_t id = 0;
  std::string_view author;
  std::string_view body;
  std::string_view html_url;
  std::string_view filename;
  std::string_view patch;
};

/// Keeps only the `last` items. Nothing if the body is not a JSON array of objects.
Parsed<std::vector<Item>> read_items(const std::string& body, std::size_t last = SIZE_MAX);
Parsed<Item> read_item(const std::string& body);

/// The string at a JSON pointer such as "/user/login", or an empty one.
std::string read_text(const std::string& body, std::string_view pointer);

/// A pool's remaining quota in the reply of /rate_limit.
std::optional<std::int64_t> read_remaining(const std::string& body, std::string_view pool);

}  // namespace cao::client::json
