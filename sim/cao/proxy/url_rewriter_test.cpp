#include "cao/proxy/url_rewriter.hpp"

#include <gtest/gtest.h>

#include "cao/core/text.hpp"

namespace cao::proxy {
namespace {

TEST(UrlRewriter, ChangesUrlFieldsAloneHoweverTheBodyIsCut) {
  // A `@` must become the proxy, and a `#` must stay GitHub.
  const std::string pattern =
      R"([{"url":"@/a","body":"#/b \"url\":\"#/c\\","labels_url":"@/l{/name}","target_url":"#/t",)"
      R"("payload":{"deep":{"url":"#/p"}},"_links":{"self":{"href":"@"}},"other_url":"#.example.test/"},)"
      R"({"title":"\"config\":{","url" : "@","inputs": [["]\"]"], {"url":"#"}],"text":":{","git_url":"@"}])";
  const Upstream upstream;
  const std::string expected = replaced(replaced(pattern, "#", upstream.api), "@", "http://proxy");
  const std::string body = replaced(expected, "http://proxy", upstream.api);
  for (std::size_t size = 1; size <= body.size(); ++size) {
    UrlRewriter rewriter{upstream, "http://proxy"};
    std::string out;
    for (std::size_t at = 0; at < body.size(); at += size)
      rewriter.feed(body.substr(at, size), at + size >= body.size(), out);
    ASSERT_EQ(out, expected) << size;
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
