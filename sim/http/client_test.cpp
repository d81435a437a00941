#include "http/client.hpp"

#include <gtest/gtest.h>

#include "client/job_start.hpp"
#include "http/testing.hpp"

namespace cao::http {
namespace {

TEST(HttpClient, AnAdmittedCollectorSendsNoMoreThanItsGrant) {
  const testing::ScriptedServer server{{Response{200, {}, R"({"resources":{"core":{"remaining":12}}})"}}};
  ClientOptions options;
  options.base_url = server.url();
  Client github{options};
  admission::GrantBook book;
  const admission::Grant grant{.requests = 2, .reserve = 10};
  client::JobStart start;

  admission::Meter first{book, grant, github.now()};
  github.set_meter(&first);
  EXPECT_TRUE(github.run(start).ok());

  admission::Meter second{book, grant, github.now()};
  github.set_meter(&second);
  EXPECT_EQ(github.run(start).failure, client::Failure::kDeferred);

  github.set_meter(&first);
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(github.call({.target = "/user"}).ok());
  EXPECT_EQ(github.call({.target = "/user"}).failure, client::Failure::kOverGrant);
  EXPECT_EQ(server.requests().size(), 4);
}

}  // namespace
}  // namespace cao::http
