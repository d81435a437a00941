#include "cao/document/emit.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>

namespace cao::document {
namespace {

/// A few scalars read best on one line.
bool is_brief(const Node& node) {
  std::size_t width = 0;
  for (const Node& child : node.children) width += child.key.size() + child.text.size() + 4;
  return width <= 80 && std::ranges::all_of(node.children, &Node::is_scalar);
}

/// yaml-cpp leaves a carriage return or a document's marker unquoted, and then reads it as something else.
void emit_text(YAML::Emitter& out, const std::string& text) {
  if (text.find('\r') != std::string::npos || text.starts_with("---") || text.starts_with("..."))
    out << YAML::DoubleQuoted;
  out << text;
}

void emit(YAML::Emitter& out, const Node& node, bool flow) {
  if (node.kind == Node::Kind::kNull) {
    out << YAML::Null;
  } else if (node.is_scalar()) {
    emit_text(out, node.text);
  } else {
    out << (flow ? YAML::Flow : YAML::Block) << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
      if (node.is_map()) emit_text(out, child.key);
      emit(out, child, flow || is_brief(child));
    }
    out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
  }
}

std::string emitted(const Node& node, bool flow) {
  YAML::Emitter out;
  emit(out, node, flow);
  return out.c_str();
}

}  // namespace

std::string to_yaml(const Node& node) { return emitted(node, false) + "\n"; }

std::string to_flow_yaml(const Node& node) { return emitted(node, true); }

}  // namespace cao::document
