#include "cao/document/parse.hpp"

#include <gmock/gmock.h>

#include "cao/core/testing.hpp"
#include "cao/document/emit.hpp"

namespace cao::document {
namespace {

using ::testing::HasSubstr;

std::string reread(std::string_view text) { return to_flow_yaml(parse(text, "f")); }
std::string refusal(const std::string& text) {
  return testing::error_from([&] { parse(text, "f"); });
}

TEST(Parse, YamlAndJsonGiveTheSameTree) {
  EXPECT_EQ(reread("a: 1\nb: [x, 2.50]\n"), "{a: 1, b: [x, 2.50]}");
  EXPECT_EQ(reread(R"({"a": 1, "b": ["x", 2.50]})"), "{a: 1, b: [x, 2.50]}");
}

TEST(Emit, TextThatLooksLikeYamlReadsBack) {
  const std::vector<std::string> parts{"",  "a", ":", "\r", "\n", " ",   "\t", "#",
                                       "-", "?", ",", "[",  "~",  "...", "---"};
  for (const std::string& first : parts) {
    for (const std::string& second : parts) {
      for (const std::string& third : parts) {
        Node tree = parse("a: b", "f");
        const std::string text = std::string{first}.append(second).append(third);
        tree.children[0].key = tree.children[0].text = text;
        for (const std::string& yaml : {to_yaml(tree), to_flow_yaml(tree)}) {
          const Node read = parse(yaml, "f");
          ASSERT_EQ(read.children.size(), 1) << yaml;
          EXPECT_EQ(std::pair(read.children[0].key, read.children[0].text), std::pair(text, text));
        }
      }
    }
  }
}

TEST(Parse, FilesAsEditorsSaveThem) {
  using namespace std::string_view_literals;
  EXPECT_EQ(reread("\xEF\xBB\xBF"
                   "a: 1\r\nb: 2\r\n"),
            "{a: 1, b: 2}");
  EXPECT_EQ(reread("\xFF\xFE"
                   "a\0:\0 \0x\0"sv),
            "{a: x}");
  EXPECT_EQ(reread("---\na: 1\n---\n"), "{a: 1}");
  EXPECT_EQ(parse(R"(["\ud83d\ude00"])", "f").children[0].text, "\xF0\x9F\x98\x80");
  EXPECT_EQ(parse("# nothing\n", "f").kind, Node::Kind::kNull);
}

TEST(Parse, ValuesKnowWhereTheirKeysStand) {
  EXPECT_EQ(parse("a:\n  b: 1\n", "f").find("a")->find("b")->position.text(), "f:2:3");
  EXPECT_EQ(parse("{\"a\": 1,\n  \"b\": 2}", "f").find("b")->position.text(), "f:2:3");
}

TEST(Parse, ResolvesAliasesAndMergeKeys) {
  EXPECT_EQ(reread("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}"), "{a: {p: 1, q: 2}, b: {q: 3, p: 1}}");
}

TEST(Parse, RefusesWhatWouldBeMisread) {
  EXPECT_EQ(refusal("a: 1\na: 2"), "f:2:1: duplicate key \"a\", first given on line 1; keep one");
  EXPECT_THAT(refusal(R"({"a": 1, "a": 2})"), HasSubstr("duplicate key"));
  EXPECT_THAT(refusal("a: 1\n---\nb: 2"), HasSubstr("one document"));
  EXPECT_THAT(refusal("a: caf\xE9"), HasSubstr("UTF-8"));
  EXPECT_THAT(refusal("a: [1"), HasSubstr("not valid YAML"));
  EXPECT_THAT(refusal("# note\ra: 1\r"), HasSubstr("CR alone"));
  EXPECT_THAT(refusal("a:\u00A01\nb: 2"), HasSubstr("no-break space"));
}

TEST(Parse, RefusesWhatWouldNeverEnd) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) {
    const std::string name = "a" + std::to_string(i);
    const std::string alias = "*a" + std::to_string(i - 1);
    bomb.append(name).append(": &").append(name).append(" [").append(alias).append(", ").append(alias) +=
        "]\n";
  }
  EXPECT_THAT(refusal(bomb), HasSubstr("too large"));
  EXPECT_THAT(refusal("a: &x [*x]"), HasSubstr("alias"));
  EXPECT_THAT(refusal(std::string(100'000, '[')), HasSubstr("levels deep"));
  EXPECT_THAT(refusal(","), HasSubstr("stray comma"));
}

}  // namespace
}  // namespace cao::document
