#pragma once

#include <string>
#include <string_view>

#include "core/text.hpp"

namespace cao {

/// `text` as plain words on one line of Markdown: in a heading, a list item or a table's cell.
inline std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  bool may_start_list = true;  // Nothing but digits so far.
  for (const char c : printable(trim(text))) {
    const bool marks_list = may_start_list && contains("-+=.)", {&c, 1});
    if (marks_list || contains("\\`*_[]<>|&~#$", {&c, 1})) escaped += '\\';
    escaped += c;
    may_start_list = may_start_list && c >= '0' && c <= '9';
  }
  return escaped;
}

}  // namespace cao
