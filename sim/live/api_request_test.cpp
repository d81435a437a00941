#include "live/api_request.hpp"

#include <gmock/gmock.h>

#include "core/testing.hpp"

namespace cao::live {
namespace {

using ::testing::HasSubstr;

TEST(ApiRequest, FieldsMakeAPostWithTypedAndNestedJson) {
  const testing::ScratchFolder folder;
  const Request request = build_request(
      {.path = "repos/{owner}/{repo}/issues",
       .raw_fields = {"title=7=@x", "labels[]=a", "labels[]=b", "none[]", "c[][p]=1", "c[][q]=2", "c[][p]=3"},
       .typed_fields = {"n=7", "o[on]=true", "o[off]=null", "body=@" + folder.write("b", "\uFEFFé\n")},
       .repository = "o/r"});
  EXPECT_EQ(request.method, Method::kPost);
  EXPECT_EQ(request.target, "/repos/o/r/issues");
  EXPECT_EQ(request.body,
            R"({"body":"é\n","c":[{"p":"1","q":"2"},{"p":"3"}],"labels":["a","b"],"n":7,"none":[],)"
            R"("o":{"off":null,"on":true},"title":"7=@x"})");
}

TEST(ApiRequest, AReadsFieldsGoInItsQuery) {
  const Request request = build_request({.path = "search/issues?a=b c",
                                         .method = Method::kGet,
                                         .raw_fields = {"q=is:pr a&b"},
                                         .paginate = true});
  EXPECT_EQ(request.target, "/search/issues?a=b%20c&q=is%3Apr%20a%26b&per_page=100");
  EXPECT_EQ(request.body, "");
}

TEST(ApiRequest, GraphqlFieldsAreVariablesAndPagesFollowTheCursor) {
  Request request =
      build_request({.path = "graphql", .raw_fields = {"query=q($endCursor)"}, .typed_fields = {"n=1"}});
  EXPECT_TRUE(advance_cursor(
      request, {.body = R"({"data":{"a":{"pageInfo":{"hasNextPage":true,"endCursor":"c"}}}})"}));
  EXPECT_EQ(request.body, R"json({"query":"q($endCursor)","variables":{"endCursor":"c","n":1}})json");
  EXPECT_FALSE(
      advance_cursor(request, {.body = R"({"data":{"pageInfo":{"hasNextPage":false,"endCursor":"d"}}})"}));
}

TEST(ApiRequest, RefusesWhatItWouldHaveToGuess) {
  const auto error_for = [](const ApiCall& call) {
    return testing::error_from([&] { build_request(call); });
  };
  EXPECT_THAT(error_for({.raw_fields = {"a"}}), HasSubstr("not KEY=VALUE"));
  EXPECT_THAT(error_for({.raw_fields = {"a=1", "a[b]=2"}}), HasSubstr("clashes"));
  EXPECT_THAT(error_for({.raw_fields = {"a=\xff"}}), HasSubstr("not UTF-8"));
  EXPECT_THAT(error_for({.raw_fields = {"a=1"}, .paginate = true}), HasSubstr("-X GET"));
  EXPECT_THAT(error_for({.headers = {"a: b\r\nc: d"}}), HasSubstr("on one line"));
  EXPECT_THAT(error_for({.path = "repos/{owner}"}), HasSubstr("GH_REPO"));
}

}  // namespace
}  // namespace cao::live
