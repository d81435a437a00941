#include "cao/proxy/url_rewriter.hpp"

#include <gtest/gtest.h>

#include "cao/core/random.hpp"
#include "cao/core/text.hpp"

namespace cao::proxy {
namespace {

/// In `pattern`, a `@` must become the proxy, and a `#` must stay GitHub.
void expect_rewritten(const std::string& pattern, std::size_t part_size) {
  const Upstream upstream;
  const std::string expected = replaced(replaced(pattern, "#", upstream.api), "@", "http://proxy");
  const std::string body = replaced(expected, "http://proxy", upstream.api);
  UrlRewriter rewriter{upstream, "http://proxy"};
  std::string out;
  for (std::size_t at = 0; at < body.size(); at += part_size)
    rewriter.feed(body.substr(at, part_size), at + part_size >= body.size(), out);
  EXPECT_EQ(out, expected) << part_size;
}

TEST(UrlRewriter, ChangesUrlFieldsAloneHoweverTheBodyIsCut) {
  const std::string pattern =
      R"([{"url":"@/a","body":"#/b \"url\":\"#/c\\","labels_url":"@/l{/name}","target_url":"#/t",)"
      R"("payload":{"deep":{"url":"#/p"}},"_links":{"self":{"href":"@"}},"other_url":"#.example.test/"}])";
  for (std::size_t size = 1; size < 400; ++size) expect_rewritten(pattern, size);
}

template <std::size_t Size>
std::string one_of(RandomStream& chance, const char* const (&choices)[Size]) {
  return choices[chance.draw(CountRange{0, Size - 1})];
}

/// Any JSON, with texts that look like structure.
std::string drawn_value(RandomStream& chance, int depth, bool is_url, bool is_users) {
  const std::int64_t kind = chance.draw(CountRange{depth > 0 ? 0 : 2, 4});
  if (kind == 2) return is_url && !is_users ? R"("@/x{/y}")" : R"("#/x")";
  if (kind > 2) {
    return one_of(chance, {"1", R"(":{")", R"("]}")", R"("\\")", R"("é[")", R"("\"config\":{")",
                           R"("config")", R"("\"url\":\"#")", R"("url")"});
  }
  const auto space = [&] { return one_of(chance, {"", "", " ", "\n\t  "}); };
  std::string text = kind == 0 ? "{" : "[";
  for (std::int64_t left = chance.draw(CountRange{0, 4}); left > 0; --left) {
    const std::string key = kind == 0 ? one_of(chance, {"url", "git_url", "html_url", "config", "body"}) : "";
    if (kind == 0) ((text += space()).append('"' + key + '"') += space()) += ':';
    text += space();
    text += drawn_value(chance, depth - 1, key == "url" || key == "git_url", is_users || key == "config");
    if (left > 1) text += ',';
  }
  return text + (kind == 0 ? "}" : "]");
}

TEST(UrlRewriter, TellsTextFromStructureInAnyJson) {
  RandomStream chance{1};
  for (int i = 0; i < 5000 && !HasFailure(); ++i) {
    const std::string pattern = drawn_value(chance, 5, false, false);
    expect_rewritten(pattern, static_cast<std::size_t>(chance.draw(CountRange{1, 300})));
  }
}

TEST(UrlRewriter, ChangesLinksThatLeadToTheApi) {
  const Upstream upstream;
  Headers given;
  given.add("Link",
            R"(<https://api.github.com/a?page=2>; rel="next", <https://docs.github.com/b>; rel="help")");
  given.add("Location", "https://api.github.com/repositories/1");
  const Headers headers = UrlRewriter{upstream, "http://proxy"}.headers(given);
  EXPECT_EQ(headers.find("link"),
            R"(<http://proxy/a?page=2>; rel="next", <https://docs.github.com/b>; rel="help")");
  EXPECT_EQ(headers.find("location"), "http://proxy/repositories/1");
}

}  // namespace
}  // namespace cao::proxy
