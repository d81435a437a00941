#include <gmock/gmock.h>

#include <numeric>

#include "cao/core/testing.hpp"
#include "model/fleet/testing.hpp"

namespace cao::fleet {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using testing::Simulated;
using Times = std::vector<double>;

/// One fleet, with replies that take a second. `github` and `top` are more keys of the scenario.
Simulated run(const std::string& fleet, const std::string& github = "", const std::string& top = "") {
  return testing::simulated("github: {latency: 1s, " + github + "}\nfleets: {a: {" + fleet + "}}\n" + top);
}

/// The counts of a group that are not zero: "delivered 2, lost 1".
std::string counts(const Outcome& outcome, std::string_view group) {
  std::vector<std::string> parts;
  for (const MetricField& field : kMetricFields) {
    const std::int64_t count = outcome.metrics.*field.member;
    if (field.group == group && count != 0)
      parts.push_back(std::string{field.name} + " " + std::to_string(count));
  }
  return join(parts, ", ");
}

TEST(Launches, FollowTheirSchedule) {
  const auto starts = [](const std::string& keys) {
    return run("steps: [{read: 1}], " + keys, "", "duration: 1h").sent_at;
  };
  EXPECT_EQ(starts("start: {at: 10m, every: 25m}"), (Times{600, 2100}));
  EXPECT_EQ(starts("start: {cron: '5,55 * * * mon', delay: 10m}"), (Times{900, 3900}));
  EXPECT_EQ(starts("jobs: 4, start: {spread: 2h}"), (Times{0, 1800, 3600, 5400}));
  EXPECT_NEAR(static_cast<double>(starts("start: {rate: 900/h}").size()), 900, 100);
  const Times jittered = starts("jobs: 50, start: {jitter: 1m}");
  EXPECT_LE(jittered.back(), 60);
  EXPECT_GT(jittered.back() - jittered.front(), 45);
}

TEST(Launches, AndWorkAreTheSameUnderEveryPolicy) {
  const std::string keys =
      "jobs: 1..3, start: {rate: 20/h, jitter: 1m}, steps: [{work: 1s..9m}, {read: 1}], policy: ";
  EXPECT_EQ(run(keys + "paced").sent_at, run(keys + "adaptive").sent_at);
}

TEST(Runners, BoundTheJobsAndQueueingCountsTowardsLateness) {
  const Simulated queued = run("jobs: 5, runners: 2, finish_within: 20s, steps: [{read: 1}, {work: 9s}]");
  EXPECT_EQ(queued.sent_at, (Times{0, 0, 10, 10, 20}));
  EXPECT_EQ(counts(queued, "jobs"), "completed 5, late 1");
  EXPECT_EQ(queued.fleets[0].job_p50, 20s);
  EXPECT_EQ(queued.fleets[0].job_max, 30s);
}

TEST(Runners, JobsOfOneReplicaShareItsTransport) {
  const std::string keys = "jobs: 4, policy: octokit, steps: [{comment: 1}]";
  EXPECT_EQ(run(keys).sent_at, (Times{0, 0, 0, 0}));
  const Simulated shared = run(keys + ", replicas: 2, concurrency: 2");
  EXPECT_EQ(shared.sent_at, (Times{0, 0, 2.999, 2.999}));
  EXPECT_EQ(shared.fleets[0].runner_minutes_waiting, 0.1);
}

TEST(Steps, RepeatInParallelOrInProcessesOfTheirOwn) {
  const auto sends = [](const std::string& repeat, const std::string& keys = "") {
    return run("policy: octokit, steps: [{repeat: 3, " + repeat + "}, {read: 1}], " + keys).sent_at;
  };
  EXPECT_EQ(sends("parallel: 2, steps: [{read: 1}]"), (Times{0, 0, 1, 2}));
  EXPECT_EQ(sends("parallel: all, steps: [{comment: 1}]"), (Times{0, 2.999, 5.999, 6.999}));
  EXPECT_EQ(sends("separate: true, steps: [{comment: 1}]"), (Times{0, 1, 2, 3}));
  EXPECT_EQ(sends("separate: true, parallel: all, steps: [{comment: 1}]", "runners: 2"), (Times{0, 0, 1, 2}));
}

TEST(Steps, TakeTheirOptions) {
  EXPECT_EQ(run("steps: [{read: 3, over: 1m}, {read: 2, latency: 5s}]").sent_at, (Times{0, 20, 40, 60, 65}));
  const auto refusal = [](const std::string& steps, const std::string& limits) {
    const auto first = run("steps: [" + steps + "]", "limits: {" + limits + "}").metrics.first_refusal;
    return first ? first->limit + " at " + format_duration(first->at.time_since_epoch()) : "none";
  };
  EXPECT_EQ(refusal("{read: 2}, {read: 2}", "rest_points: 3"), "rest_points at 3s");
  EXPECT_EQ(refusal("{read: 2}, {read: 2, route: other}, {read: 6, routes: 2}", "rest_points: 3"), "none");
  EXPECT_EQ(refusal("{read: 3, pool: scim}", "scim: 2/h"), "scim at 2s");
  EXPECT_EQ(refusal("{query: 3, points: 2000}", ""), "graphql at 2s");
  EXPECT_EQ(refusal("{search: 3, cpu: 40s}", ""), "cpu at 2s");
  EXPECT_EQ(refusal("{write: 2}, {write: 1, creates: other}, {create_pull: 1}", "content_hour: 1"),
            "content_hour at 3s");
  EXPECT_EQ(refusal("{mutation: 2, creates: issue}", "issues_hour: 1"), "issues_hour at 1s");
  EXPECT_EQ(run("steps: [{read_thread: 2, comments: 901}, {list_pull_files: 1, files: 900}]").metrics.sent,
            9);
}

TEST(Jobs, UseTheirCopyOfEachIdentity) {
  const Simulated outcome = run("jobs: 3, identity: repo, steps: [{read: 1}, {read: 1, identity: me}]", "",
                                "identities: {repo: {copies: 2, limits: {core: 1}}, me: {}}");
  EXPECT_EQ(outcome.statuses, (std::vector{200, 200, 403, 200, 200}));
  EXPECT_EQ(outcome.metrics.first_refusal->identity, "repo");
}

TEST(Jobs, TimeOutFromWhenTheyGetARunner) {
  const Simulated hung =
      run("jobs: 2, runners: 1, timeout: 1m, steps: [{comment: 3}]", "faults: [{respond: hang}]");
  EXPECT_EQ(hung.sent_at, (Times{0, 60}));
  EXPECT_EQ(counts(hung, "jobs"), "timed_out 2, late 1");
  EXPECT_EQ(counts(hung, "writes"), "undelivered 2, skipped 4");
}

TEST(Jobs, TimeOutWhileTheirRoundsQueue) {
  const Simulated outcome =
      run("jobs: 2, runners: 1, timeout: 25s, steps: [{repeat: 3, parallel: 2, separate: true, steps: "
          "[{work: 10s}]}]");
  EXPECT_EQ(outcome.metrics.timed_out, 2);
  EXPECT_EQ(outcome.metrics.finished_at, Instant{45s});
}

TEST(Writes, EndInOneClassEach) {
  const auto classes = [](const std::string& keys, const std::string& fault) {
    const Simulated outcome =
        run("steps: [{comment: 3}], " + keys, "faults: [{match: comment, first: 1, " + fault + "}]");
    return counts(outcome, "jobs") + ": " + counts(outcome, "writes");
  };
  EXPECT_EQ(classes("", "respond: 502"), "failed 1: undelivered 1, skipped 2");
  EXPECT_EQ(classes("on_failure: continue", "respond: 502"), "failed 1: delivered 2, undelivered 1");
  EXPECT_EQ(classes("hides_failure: true", "respond: empty_403"), "completed 1: lost 3");
  EXPECT_EQ(classes("", "respond: 502, committed: true"), "failed 1: delivered 1, skipped 2");
  EXPECT_EQ(classes("policy: paced", "respond: drop, committed: true"),
            "completed 1: delivered 3, duplicates 1");
  EXPECT_EQ(classes("policy: adaptive", "respond: hang, commit_after: 8s"), "completed 1: delivered 3");
  EXPECT_EQ(classes("policy: adaptive", "respond: 502, commit_after: 1m"),
            "completed 1: delivered 3, duplicates 1");
}

TEST(Breaker, SkipsCallsWithoutStoppingTheJob) {
  const Simulated outcome =
      run("policy: {breaker: {after: 2}}, on_failure: continue, steps: [{search: 5}, {comment: 1}]",
          "faults: [{match: search, respond: secondary}]");
  EXPECT_EQ(counts(outcome, "requests"), "sent 3, refused 2, skipped 3");
  EXPECT_EQ(counts(outcome, "writes"), "delivered 1");
}

TEST(Tokens, AreRenewedUnlessForbiddenAndTakeETagsWithThem) {
  const auto statuses = [](const std::string& keys) {
    return run("policy: adaptive, steps: [{repeat: 4, steps: [{read: 1, changes: 0%}, {work: 40m}]}], " +
                   keys,
               "", "identities: {app: {kind: installation}}")
        .statuses;
  };
  EXPECT_EQ(statuses(""), (std::vector{200, 304, 200, 304}));
  EXPECT_EQ(statuses("renew_token: false"), (std::vector{200, 304, 401}));
}

TEST(Admission, CountsRunningGrantsAndStopsAJobAtItsOwn) {
  const std::string keys = "jobs: 5, admission: {grant: 10, reserve: 65}, ";
  EXPECT_EQ(counts(run(keys + "steps: [{read: 10}]", "limits: {core: 100}"), "jobs"),
            "completed 3, deferred 2");
  const Simulated greedy = run(keys + "steps: [{read: 99}]", "limits: {core: 100}");
  EXPECT_EQ(counts(greedy, "jobs"), "failed 3, deferred 2");
  EXPECT_EQ(greedy.metrics.sent, 5 + 30);
  EXPECT_EQ(counts(run(keys + "steps: [{comment: 1}]", "faults: [{match: read, respond: 500}]"), "jobs"),
            "deferred 5");
}

TEST(Admission, ComesBeforeEveryRoundOfAJob) {
  const Simulated outcome =
      run("admission: {grant: 3}, steps: [{repeat: 3, parallel: all, separate: true, steps: [{read: 1}]}]");
  EXPECT_EQ(outcome.sent_at, (Times{0, 1, 1, 1}));
  EXPECT_TRUE(outcome.metrics.healthy());
}

TEST(Admission, DefersAtOnceWhenThePoolIsEmpty) {
  const Simulated outcome =
      run("jobs: 3, runners: 1, policy: coordinated, admission: {grant: 1}, steps: [{read: 1}]", "",
          "identities: {bot: {used: {core: 5000}}}");
  EXPECT_EQ(outcome.metrics.deferred, 3);
  EXPECT_LT(outcome.metrics.finished_at, Instant{1min});
}

TEST(Store, SparesRefusalsWhileItAnswersAndLosesNothingWhenItDoesNot) {
  const std::string keys = "jobs: 30, policy: coordinated, steps: [{comment: 4}]";
  EXPECT_EQ(counts(run(keys), "requests"), "sent 120");
  const Simulated alone = run(keys, "", "store: {outages: 0s..1h}");
  EXPECT_GT(alone.metrics.refused, 0);
  EXPECT_TRUE(alone.metrics.healthy());
  EXPECT_EQ(run("policy: coordinated, steps: [{read: 2}]", "", "store: {latency: 2s}").sent_at,
            (Times{2, 5}));
}

TEST(Outcome, SaysWhoSpentEachLimit) {
  const Simulated outcome = run("on_failure: continue, steps: [{comment: 6}]", "limits: {content_minute: 5}",
                                "identities: {bot: {background: {people: {content: 1/h}}}}");
  const LimitUse& use = *std::ranges::find(outcome.limits, "content_minute", &LimitUse::limit);
  EXPECT_EQ(use.headroom(), 0);
  EXPECT_EQ(use.refusals, 2);
  EXPECT_EQ(use.blocked, 56s);
  EXPECT_EQ(use.spent_by, (decltype(use.spent_by){{"a", 4}, {"people", 1}}));
}

TEST(Timeline, AddsUpToTheRunAndChangesNothing) {
  const auto scenario = testing::scenario_of(R"(
identities: {bot: {background: {people: {content: 100/h}}}}
fleets: {a: {jobs: 40, runners: 30, policy: paced, steps: [{comment: 4}, {work: 1s..30s}]}})");
  const Outcome plain = simulate(scenario, 3);
  const Outcome drawn =
      simulate(scenario, 3, {.timeline_span = plain.metrics.finished_at.time_since_epoch()});
  const Timeline& timeline = *drawn.timeline;
  EXPECT_EQ(drawn.digest, plain.digest);
  EXPECT_NE(drawn.digest, simulate(scenario, 4).digest);
  EXPECT_EQ(std::reduce(timeline.sent.begin(), timeline.sent.end()), plain.metrics.sent);
  EXPECT_EQ(std::reduce(timeline.refused.begin(), timeline.refused.end()), plain.metrics.refused);
  EXPECT_EQ(timeline.queued.front(), 10);
  EXPECT_THAT(timeline.working, Each(::testing::Le(30)));
  for (std::size_t i = 0; i < plain.limits.size(); ++i)
    EXPECT_EQ(std::ranges::max(timeline.limits[i].peak), plain.limits[i].peak) << plain.limits[i].limit;
}

TEST(Simulate, RefusesARetryLoopThatTakesNoTime) {
  EXPECT_THAT(
      testing::error_from([] {
        run("policy: {attempts: unlimited, backoff: {base: 0s, jitter: 0s}}, steps: [{read: 1, latency: 0s}]",
            "faults: [{respond: 500}]");
      }),
      HasSubstr("has tried one call 10,000 times"));
}

TEST(Routes, AStepThatNamesAnOperationTakesItsCounterPoolAndContent) {
  const auto refusal_in = [](const std::string& steps) {
    const Metrics metrics =
        testing::simulated("github: {latency: 1ms}\nfleets: {a: {steps: [" + steps + "]}}").metrics;
    return std::to_string(metrics.sent) + " " +
           (metrics.first_refusal ? metrics.first_refusal->limit : "none");
  };
  EXPECT_EQ(refusal_in("{read: 500}, {read: 500, route: other}"), "1000 none");
  EXPECT_EQ(refusal_in("{read_thread: 500}, {read: 500, route: 'GET /repos/{o}/{r}/issues/{n}/comments'}"),
            "901 rest_points");
  EXPECT_EQ(refusal_in("{read: 200, route: 'GET /repos/{owner}/{repo}/dependency-graph/sbom'}"),
            "101 dependency_sbom");
  EXPECT_EQ(refusal_in("{write: 100, route: pulls.merge}"), "81 content_minute");
  EXPECT_EQ(refusal_in("{write: 100, route: pulls.merge, creates: nothing}"), "100 none");
}

}  // namespace
}  // namespace cao::fleet
