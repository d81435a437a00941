#include <gmock/gmock.h>

#include "cao/client/testing.hpp"

namespace cao::client {
namespace {

using namespace cao::testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::Lt;

Rig& send_graphql(Rig& rig, const std::string& query) {
  rig.call("POST /graphql").calls.back().prepare().body = R"({"query":")" + query + "\"}";
  return rig;
}

TEST(Call, NeverResendsAMutationThatWasPartlyApplied) {
  const auto refusal = [](const std::string& first) {
    return reply(200, R"({"data":{"a":)" + first +
                          R"(,"b":null},"errors":[{"message":"was submitted too quickly"}]})");
  };
  for (const char* policy : {"adaptive", "paced"}) {
    Rig partly{policy};
    EXPECT_EQ(send_graphql(partly.replies({refusal("{}")}), "mutation {a b}").run().size(), 1);
    EXPECT_EQ(partly.result().failure, Failure::kPartlyApplied);
    Rig wholly{policy};
    EXPECT_EQ(send_graphql(wholly.replies({refusal("null")}), "mutation {a b}").run().size(), 2);
  }
}

TEST(Call, TakesTimedoutForAServerError) {
  const Response timed_out = reply(200, R"({"errors":[{"message":"timedout"}]})");
  Rig query{"adaptive"};
  EXPECT_EQ(send_graphql(query.replies({timed_out}), "{a}").run().size(), 2);
  Rig mutation{"adaptive"};
  EXPECT_EQ(send_graphql(mutation.replies({timed_out}), "mutation {a}").run().size(), 1);
  EXPECT_EQ(mutation.result().delivery(), Delivery::kUnknown);
}

TEST(Call, HoldsOnlyThePoolThatTheReplyNames) {
  for (const char* policy : {"adaptive", "coordinated"}) {
    for (Response emptied : {reply(200, "", quota(0, 1000)), primary(1000)}) {
      emptied.headers.add("x-ratelimit-resource", "audit_log");
      admission::Ledger store;
      Rig rig{policy};
      rig.store = &store;
      rig.replies({emptied}).call("GET /orgs/o/audit-log").call("GET /user", 1, 5s);
      rig.call("GET /orgs/o/audit-log", emptied.status == 200 ? 1 : 0, 6s);
      EXPECT_THAT(rig.run(), ElementsAre(0, 5, Ge(1000))) << policy << emptied.status;
    }
  }
}

TEST(Call, HoldsARouteForProcessesThatHaveYetToLearnItsPool) {
  Response emptied = reply(200, "", quota(0, 1000));
  emptied.headers.add("x-ratelimit-resource", "audit_log");
  admission::Ledger store;
  Rig first{"coordinated"};
  Rig second{"coordinated"};
  first.store = second.store = &store;
  first.replies({emptied}).call("GET /not-in-the-table").run();
  EXPECT_THAT(second.call("GET /user", 1, 5s).call("GET /not-in-the-table", 1, 6s).run(),
              ElementsAre(5, Ge(1000)));
}

TEST(Call, WaitsAsLongAsTheBodyAsks) {
  for (const char* body : {R"({"message":"try again in 420.5s"})", "Slow down. Try again in 7m0.5s.",
                           R"({"message":"Please try again in 420.5 seconds, or so"})"}) {
    for (const char* policy : {"adaptive", "paced"})
      EXPECT_THAT(Rig{policy}.replies({reply(429, body)}).call("GET /a").run(),
                  ElementsAre(0, AllOf(Ge(420.5), Lt(500))))
          << body;
  }
  EXPECT_THAT(Rig{"paced"}.replies({reply(429, "try again in 2 months")}).call("GET /a").run(),
              ElementsAre(0, AllOf(Ge(60), Lt(62))));
}

TEST(Call, BelievesNoWaitOfMuchOverAnHour) {
  constexpr int kSeventyYears = 2'000'000'000;
  Response refused = primary(kSeventyYears);
  refused.headers.add("retry-after", std::to_string(kSeventyYears));
  for (const Response& response :
       {refused, reply(200, "", quota(0, kSeventyYears)), reply(429, "try again in 300 days")}) {
    for (const char* policy : {"coordinated", "paced"}) {
      admission::Ledger store;
      Rig rig{policy};
      rig.store = &store;
      rig.replies({response}).call("GET /a").call("GET /a", response.status == 200 ? 1 : 0, 1s);
      EXPECT_THAT(rig.run(), ElementsAre(0, AllOf(Ge(3600), Lt(3700)))) << policy << response.status;
    }
  }
}

TEST(Call, DoesNotRepeatAPostThatWasAnsweredWithItsResultsAddress) {
  Rig rig{"adaptive"};
  EXPECT_EQ(rig.replies({reply(302, "", {{"location", "/made"}})}).call("POST /a").run().size(), 1);
  EXPECT_EQ(rig.result().delivery(), Delivery::kUnknown);
}

}  // namespace
}  // namespace cao::client
