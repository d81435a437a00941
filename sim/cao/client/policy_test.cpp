#include <gmock/gmock.h>

#include "cao/client/job_start.hpp"
#include "cao/client/testing.hpp"
#include "cao/core/testing.hpp"

// The built-in policies. Octokit's times are those measured with the real plugins against a mock.
namespace cao::client {
namespace {

using namespace cao::testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;
using Times = std::vector<double>;

constexpr std::string_view kGet = "GET /repos/o/r";
constexpr std::string_view kComment = "POST /repos/o/r/issues/1/comments";
constexpr std::string_view kLabel = "POST /repos/o/r/issues/1/labels";
constexpr std::string_view kQuery = "POST /graphql";

HeaderList retry_after(int seconds) { return {{"retry-after", std::to_string(seconds)}}; }
auto between(double least, double most) { return AllOf(Ge(least), Le(most)); }

Response graphql_error(const std::string& type, const std::string& message, const HeaderList& headers = {}) {
  return reply(200, R"({"errors":[{"type":")" + type + R"(","message":")" + message + "\"}]}", headers);
}

/// When one call was sent, if the server always gives this reply. The call must fail.
Times until_it_fails(std::string_view policy, std::string_view line, const Response& response) {
  Rig rig{policy};
  rig.always(response).call(line).run();
  EXPECT_FALSE(rig.result().ok());
  return rig.sent_at;
}

/// The same if the server gives it once. The call must succeed.
Times after_one(std::string_view policy, std::string_view line, const Response& response) {
  Rig rig{policy};
  rig.replies({response}).call(line).run();
  EXPECT_TRUE(rig.result().ok());
  return rig.sent_at;
}

TEST(Octokit, SpacesRequestsAtItsGates) {
  EXPECT_EQ(Rig{"octokit"}.call(kComment, 5).run(), (Times{0, 2.999, 5.999, 8.999, 11.999}));
  for (const auto line : {kLabel, kQuery, std::string_view{"PATCH /repos/o/r/issues/comments/1"}})
    EXPECT_EQ(Rig{"octokit"}.call(line, 5).run(), (Times{0, 0.999, 1.999, 2.999, 3.999})) << line;
  EXPECT_EQ(Rig{"octokit"}.call("GET /search/issues?q=a", 5).run(), (Times{0, 1.999, 3.999, 5.999, 7.999}));
  EXPECT_EQ(Rig{"octokit"}.call(kComment, 3).call(kLabel, 2).run(), (Times{0, 2.999, 2.999, 3.999, 5.999}));
}

TEST(Octokit, KeepsTenInFlightButItsRetriesEscapeTheCap) {
  Rig waves{"octokit"};
  waves.latency = 300ms;
  waves.call(kGet, 30).run();
  for (const double wave : {0.0, 0.3, 0.6}) EXPECT_EQ(std::ranges::count(waves.sent_at, wave), 10);

  Rig blocked{"octokit"};
  blocked.server = [&](const Request&) {
    blocked.latency = blocked.sent.size() <= 30 ? 0s : 1s;
    return blocked.sent.size() <= 30 ? secondary() : reply(200);
  };
  EXPECT_EQ(blocked.call(kGet, 30).run().size(), 60);
  EXPECT_EQ(blocked.most_in_flight, 30);
}

TEST(Octokit, MissesSomeRefusals) {
  const std::string too_quickly = "was submitted too quickly";
  for (const Response& response :
       {reply(403), reply(403, "", retry_after(5)),
        reply(403, R"({"message":"You have triggered an abuse detection mechanism"})", retry_after(5)),
        reply(422, R"({"errors":[{"message":")" + too_quickly + "\"}]}"),
        reply(401, R"({"message":"Bad credentials"})")}) {
    EXPECT_EQ(until_it_fails("octokit", kComment, response), Times{0}) << response.body;
  }
  EXPECT_EQ(until_it_fails("octokit", kQuery, graphql_error("UNPROCESSABLE", too_quickly)), Times{0});
  EXPECT_EQ(until_it_fails("octokit", kQuery, graphql_error("RATE_LIMIT", "API rate limit already exceeded")),
            Times{0});
}

TEST(Octokit, RetriesASecondaryLimitThreeTimesAndPausesNothingElse) {
  EXPECT_EQ(after_one("octokit", kGet, secondary()), (Times{0, 60}));
  EXPECT_EQ(until_it_fails("octokit", kGet, secondary(403, retry_after(1))), (Times{0, 1, 2, 3}));
  EXPECT_EQ(until_it_fails("octokit", kComment, secondary(403, retry_after(1))),
            (Times{0, 2.999, 5.999, 8.999}));
  Rig rig{"octokit"};
  rig.replies({secondary(403, retry_after(5))})
      .call(kGet)
      .call(kGet, 1, 1s)
      .call(kGet, 1, 2s)
      .call(kGet, 1, 3s);
  EXPECT_EQ(rig.run(), (Times{0, 1, 2, 3, 5}));
}

TEST(Octokit, RetriesA429InBothLayers) {
  const Response limited = secondary(429, retry_after(5));
  EXPECT_EQ(after_one("octokit", kGet, limited), (Times{0, 1}));
  EXPECT_EQ(until_it_fails("octokit", kGet, limited),
            (Times{0, 1, 5, 14, 19, 20, 24, 33, 38, 42, 46, 55, 60, 69, 73, 82}));
  EXPECT_EQ(until_it_fails(R"({extends: octokit, retry: [{wait: backoff, retries: 3, inner: true},
                               {when: secondary_text, wait: retry_after, retries: 1}]})",
                           kGet, limited),
            (Times{0, 1, 5, 14, 19, 20, 24, 33}));
  EXPECT_EQ(until_it_fails("{extends: octokit-tuned, attempts: 4}", kGet, limited), (Times{0, 5, 10, 15}));
}

TEST(Octokit, WithItsPluginsReversedOrOneAlone) {
  constexpr std::string_view kReversed = R"({extends: octokit, backoff: {cap: 16s}, retry: [
      {when: secondary_text, wait: retry_after, retries: 3},
      {status: 429, wait: backoff, retries: 6},
      {when: server_error, wait: backoff, retries: 3}]})";
  EXPECT_EQ(until_it_fails(kReversed, kGet, secondary(429, retry_after(5))),
            (Times{0, 5, 10, 15, 31, 47, 63}));
  EXPECT_EQ(until_it_fails(kReversed, kComment, reply(502)), (Times{0, 2.999, 6.999, 15.999}));
  EXPECT_EQ(until_it_fails("{extends: octokit, retry: [{when: secondary_text}]}", kComment, reply(502)),
            Times{0});
}

TEST(Octokit, ResendsAnythingAfterAnErrorAndIgnoresRetryAfter) {
  for (const Response& response : {reply(429, "", retry_after(30)), reply(409), reply(502)})
    EXPECT_EQ(until_it_fails("octokit", kComment, response), (Times{0, 1, 5, 14})) << response.status;
  for (const Response& response : {reply(503, "", retry_after(20)), reply(502), Response{}})
    EXPECT_EQ(after_one("octokit", kComment, response), (Times{0, 1})) << response.status;
  Rig rig{"octokit"};
  rig.server = [&](const Request&) {
    return rig.sent.size() <= 2 ? reply(502) : secondary(403, retry_after(1));
  };
  EXPECT_EQ(rig.call(kGet).run(), (Times{0, 1, 5, 6, 7, 8}));
}

TEST(Octokit, WaitsForTheResetOnlyOnceRefused) {
  EXPECT_EQ(after_one("octokit", kGet, primary(3)), (Times{0, 4}));
  EXPECT_EQ(until_it_fails("octokit", kGet, primary(-10)), (Times{0, 0, 0}));
  EXPECT_EQ(Rig{"octokit"}.always(reply(200, "", quota(0, 600))).call(kGet).call(kGet, 1, 20ms).run(),
            (Times{0, 0.02}));
  EXPECT_EQ(after_one("octokit", kQuery, graphql_error("RATE_LIMITED", "", quota(7, 3))), (Times{0, 4}));
  EXPECT_EQ(until_it_fails("octokit", kQuery, graphql_error("RATE_LIMITED", "")), (Times{0, 0.999, 1.999}));
}

TEST(OctokitCircuit, OpensAfterThreeLimitedCallsAndTellsJobsThatStartSoon) {
  admission::Ledger store;
  Rig rig{"octokit-circuit"};
  rig.store = &store;
  rig.always(secondary());
  for (int i = 0; i < 3; ++i) rig.call(kGet).run();
  ASSERT_EQ(rig.sent.size(), 12);
  EXPECT_EQ(rig.sent_at.back(), 540);
  rig.always(reply(200)).call(kGet, 1, 5h).run();
  EXPECT_EQ(rig.result().failure, Failure::kBreakerOpen);
  rig.call(kComment).run();
  EXPECT_TRUE(rig.result().ok());

  Rig other{"octokit-circuit"};
  other.store = &store;
  JobStart start;
  EXPECT_EQ(other.start(start, 550s).call(kGet, 1, 599s).call(kGet, 1, 600s).run(), Times{600});
}

TEST(OctokitCircuit, CountsOnlyLimitedCallsInARow) {
  Rig rig{"octokit-circuit"};
  for (const Response& response :
       {secondary(), secondary(), reply(200), secondary(), reply(403), secondary()})
    rig.always(response).call(kGet).run();
  rig.always(reply(200)).call(kGet).run();
  EXPECT_TRUE(rig.result().ok());
}

TEST(Paced, SpacesWritesAndBacksOffWithJitter) {
  EXPECT_EQ(Rig{"paced"}.call(kComment, 2).call(kLabel).call(kGet, 2).run(), (Times{0, 0, 0, 1, 2}));
  const Times times = until_it_fails("paced", kComment, reply(502));
  ASSERT_EQ(times.size(), 4);
  EXPECT_THAT((Times{times[1] - times[0], times[2] - times[1], times[3] - times[2]}),
              ElementsAre(between(2.001, 3), between(4.001, 5), between(8.001, 9)));
  EXPECT_EQ(until_it_fails("paced", kGet, reply(404)), Times{0});
}

TEST(Paced, ObeysTheServerInFull) {
  EXPECT_THAT(after_one("paced", kGet, secondary(403, retry_after(300))), ElementsAre(0, between(300, 301)));
  EXPECT_THAT(after_one("paced", kGet, reply(503, "", retry_after(20))), ElementsAre(0, between(20, 21)));
  EXPECT_THAT(after_one("paced", kGet, reply(403)), ElementsAre(0, between(60, 61)));
  EXPECT_THAT(after_one("paced", kGet, primary(3000)), ElementsAre(0, between(3001, 3003)));
  Rig rig{"paced"};
  rig.replies({reply(200, "", quota(100, 600)), reply(200, "", quota(99, 600))});
  rig.call(kGet).call(kGet, 1, 1s).call(kGet, 1, 2s).call(kQuery, 1, 3s);
  EXPECT_THAT(rig.run(), ElementsAre(0, 1, 3, between(601, 602)));
}

TEST(Pygithub, PacesFromTheEndAndRetriesAtOnce) {
  Rig rig{"pygithub"};
  rig.latency = 500ms;
  for (const auto line : {kGet, kGet, kLabel, kQuery}) rig.call(line).run();
  EXPECT_EQ(rig.sent_at, (Times{0, 0.75, 1.5, 3}));
  EXPECT_EQ(until_it_fails("pygithub", kComment, reply(502)), Times(11, 0));
  EXPECT_EQ(after_one("pygithub", kGet, secondary()), (Times{0, 60}));
  EXPECT_EQ(after_one("pygithub", kGet, reply(429, "", retry_after(7))), (Times{0, 7}));
  EXPECT_EQ(after_one("pygithub", kGet, primary(30)), (Times{0, 31}));
  EXPECT_EQ(until_it_fails("pygithub", "PATCH /repos/o/r", secondary()), Times{0});
  for (const int status : {403, 429}) EXPECT_EQ(until_it_fails("pygithub", kGet, reply(status)), Times{0});
}

TEST(Adaptive, PausesTheProcessAndResumesWithOneProbe) {
  Rig rig{"adaptive"};
  rig.latency = 500ms;
  const Times times = rig.replies({secondary()}).call(kGet).call(kGet, 20, 1s).run();
  ASSERT_EQ(times.size(), 22);
  EXPECT_GE(times[1], 61);
  EXPECT_GE(times[2], times[1] + 0.5);
  EXPECT_GT(times.back() - times[1], 5) << "they come back spread out";
}

TEST(Adaptive, BelievesAShortRetryAfterUntilItProvesWrong) {
  const Response limited = secondary(403, retry_after(2));
  EXPECT_THAT(after_one("adaptive", kComment, limited), ElementsAre(0, between(2, 6)));
  const Times times = until_it_fails("adaptive", kComment, limited);
  EXPECT_LT(times.size(), 40);
  EXPECT_GT(times.back() - times.at(times.size() - 2), 8 * 60);
}

TEST(Adaptive, BacksOffUntilItsDeadline) {
  Rig rig{"adaptive"};
  const Times times = rig.always(secondary()).call(kComment).run();
  EXPECT_EQ(rig.result().failure, Failure::kDeadline);
  EXPECT_THAT(times.back(), between(3600, 7200));
  EXPECT_LT(times.size(), 25);
}

TEST(Adaptive, NeverResendsAPostThatItCannotLookUp) {
  Rig rig{"adaptive"};
  EXPECT_EQ(rig.always(reply(502)).call(kLabel).run(), Times{0});
  EXPECT_EQ(rig.result().delivery(), Delivery::kUnknown);
  EXPECT_EQ(after_one("adaptive", "PUT /repos/o/r/topics", reply(502)).size(), 2);
}

TEST(Coordinated, SharesItsBudgetAndKeepsItsOwnWhenTheStoreFails) {
  constexpr std::string_view kPolicy = "{extends: coordinated, budget: {content_hour: 2/h}}";
  admission::Ledger store;
  Rig first{kPolicy};
  Rig second{kPolicy};
  first.store = second.store = &store;
  first.call(kComment, 2).run();
  EXPECT_THAT(second.call(kComment, 1, 5s).run(), ElementsAre(between(3600, 3610)));
  first.store = nullptr;
  EXPECT_THAT(first.call(kComment).run().back(), between(3600, 3610));
}

TEST(Coordinated, ObeysRetryAfterThatTheStoreHasNotHeardOf) {
  admission::Ledger store;
  Rig rig{"coordinated"};
  rig.store = &store;
  Response refusal = primary(5);
  refusal.headers.add("retry-after", "90");
  rig.replies({refusal}).call(kGet).at(1ms, [&] { store.clear(); });
  EXPECT_GE(rig.run().back(), 90);
}

TEST(PolicyFile, NamesEveryMistake) {
  const std::string errors = error_from([] {
    load_policy(
        "{extends: paced, atempts: 3, gap: {write: 1}, budget: {core: 0.5/s}, retry: [{when: limt}]}");
  });
  for (const char* part : {"did you mean \"attempts\"", "gap.write: expected a duration",
                           "write 1/2s for 0.5/s", "did you mean \"limit\""}) {
    EXPECT_THAT(errors, HasSubstr(part));
  }
  EXPECT_THAT(error_from([] { load_policy("{extends: octokit, gap: {early: 1s}}"); }),
              HasSubstr("gap.early: it must be shorter than every gap"));
  EXPECT_THAT(error_from([] { load_policy("adaptiv"); }), HasSubstr("did you mean \"adaptive\""));
}

TEST(PolicyFile, TurnsOffWhatItExtends) {
  const Policy policy = load_policy("{extends: adaptive, pause: none, budget: none, gap: none}");
  EXPECT_EQ(policy.name, "adaptive*");
  EXPECT_FALSE(policy.asks_ledger());
  EXPECT_THAT(after_one("{extends: adaptive, pause: none}", kGet, secondary()),
              ElementsAre(0, between(60, 62)));
}

}  // namespace
}  // namespace cao::client
