#include "cao/client/json.hpp"

#include <simdjson.h>

#include <vector>

#include "cao/core/text.hpp"

namespace cao::client::json {
namespace {

namespace dom = simdjson::dom;

template <typename T, typename Element>
T or_empty(const Element& element) {
  T value{};
  return element.get(value) == simdjson::SUCCESS ? value : T{};
}

template <typename Element>
std::string_view text_of(const Element& element) {
  return or_empty<std::string_view>(element);
}

Item item_from(dom::object object) {
  Item item;
  for (const auto [key, value] : object) {
    if (key == "id") {
      item.id = or_empty<std::int64_t>(value);
    } else if (key == "body") {
      item.body = text_of(value);
    } else if (key == "user") {
      item.author = text_of(value["login"]);
    } else if (key == "html_url") {
      item.html_url = text_of(value);
    } else if (key == "filename") {
      item.filename = text_of(value);
    } else if (key == "patch") {
      item.patch = text_of(value);
    }
  }
  return item;
}

}  // namespace

Parsed<Complaint> read_complaint(const std::string& body) {
  JsonParser parser = borrow_json_parser();
  dom::object root;
  if (parser->parse(body).get(root) != simdjson::SUCCESS) return {};
  Complaint complaint{text_of(root["message"])};
  if (dom::array errors; root["errors"].get(errors) == simdjson::SUCCESS) {
    for (const dom::element error : errors) {
      const std::string_view message = error.is_string() ? text_of(error) : text_of(error["message"]);
      const bool is_nested = error["path"].at(1).error() == simdjson::SUCCESS;
      complaint.errors.push_back(
          {message, text_of(error["type"]), text_of(error["code"]), text_of(error["path"].at(0)), is_nested});
    }
  }
  if (dom::object data; root["data"].get(data) == simdjson::SUCCESS) {
    for (const auto field : data) {
      if (field.value.is_null()) complaint.null_fields.push_back(field.key);
      complaint.has_data |= !field.value.is_null();
    }
  }
  return {std::move(complaint), std::move(parser)};
}

std::optional<std::string_view> lone_message(std::string_view body) {
  constexpr std::string_view kStart = R"({"message":")";
  if (!body.starts_with(kStart) || body.find('[') != std::string_view::npos || contains(body, "\\"))
    return std::nullopt;
  body.remove_prefix(kStart.size());
  return body.substr(0, body.find('"'));
}

Parsed<std::vector<Item>> read_items(const std::string& body, std::size_t last) {
  JsonParser parser = borrow_json_parser();
  dom::array root;
  if (parser->parse(body).get(root) != simdjson::SUCCESS) return {};
  std::vector<Item> items;
  items.reserve(std::min(root.size(), last));
  std::size_t unwanted = root.size() - std::min(root.size(), last);
  for (const dom::element element : root) {
    dom::object object;
    if (element.get(object) != simdjson::SUCCESS) return {};
    if (unwanted > 0) {
      --unwanted;
    } else {
      items.push_back(item_from(object));
    }
  }
  return {std::move(items), std::move(parser)};
}

Parsed<Item> read_item(const std::string& body) {
  JsonParser parser = borrow_json_parser();
  dom::object root;
  if (parser->parse(body).get(root) != simdjson::SUCCESS) return {};
  const Item item = item_from(root);
  return {item, std::move(parser)};
}

std::string read_text(const std::string& body, std::string_view pointer) {
  return std::string{text_of(borrow_json_parser()->parse(body).at_pointer(pointer))};
}

std::optional<std::int64_t> read_remaining(const std::string& body, std::string_view pool) {
  std::int64_t remaining = 0;
  const auto error = borrow_json_parser()->parse(body)["resources"][pool]["remaining"].get(remaining);
  return error == simdjson::SUCCESS ? std::optional{remaining} : std::nullopt;
}

}  // namespace cao::client::json
