#include "model/study/run.hpp"

#include <gmock/gmock.h>

#include "cao/core/testing.hpp"
#include "model/study/compare.hpp"
#include "model/study/experiments.hpp"
#include "model/study/search.hpp"

namespace cao::study {
namespace {

using scenario::Source;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

RunResult run_of(const std::string& yaml) { return run(Source::parse(yaml), {.seeds = 5}); }

Capacity capacity_of(const std::string& yaml, const std::string& written = "10") {
  return *run_of("params: {n: " + written + "}\nscale: n\n" + yaml).capacity;
}

std::string cause_of(const Capacity& capacity) {
  return capacity.disagreements.empty() ? "" : capacity.disagreements[0].cause;
}

std::vector<std::string> kinds_of_fix(const RunResult& result) {
  std::vector<std::string> kinds;
  kinds.reserve(result.fixes.size());
  for (const Fix& fix : result.fixes) kinds.push_back(fix.kind);
  return kinds;
}

TEST(FindEdge, AgreesWithAScanFromAnyStart) {
  for (std::int64_t last_good = 0; last_good <= 40; ++last_good) {
    for (std::int64_t start = 0; start <= 41; ++start) {
      const Edge edge = find_edge(start, 40, false, [&](std::int64_t load) {
        return load <= last_good ? Passes::kYes : Passes::kNo;
      });
      ASSERT_EQ(edge.load, last_good);
      ASSERT_EQ(edge.at_least, last_good == 40);
    }
  }
}

TEST(FindEdge, TriesTheStartAndTheNextFirst) {
  std::vector<std::int64_t> tried;
  find_edge(35, 1000, false, [&](std::int64_t load) {
    tried.push_back(load);
    return load <= 35 ? Passes::kYes : Passes::kNo;
  });
  EXPECT_THAT(tried, ElementsAre(35, 36));
}

TEST(FindEdge, SaysAtLeastWhereAnswersRunOut) {
  const Edge edge = find_edge(1000, 1000, false,
                              [](std::int64_t load) { return load < 100 ? Passes::kYes : Passes::kUnknown; });
  EXPECT_TRUE(edge.at_least);
  EXPECT_GE(edge.load, 50);
  EXPECT_LT(edge.load, 100);
}

TEST(Maxima, ADurationScaleWantsTheShortestThatWorks) {
  const Capacity capacity =
      capacity_of("duration: 2h\nfleets: {a: {start: {every: $n}, steps: [{query: 1, points: 50}]}}", "15s");
  EXPECT_EQ(capacity.simulated.value, 36);
  EXPECT_EQ(capacity.guaranteed.text, "36s");
  EXPECT_EQ(capacity.bottleneck.name(), "graphql");
}

TEST(Maxima, ARateScaleHasNoGuaranteeAndBunches) {
  const Capacity capacity = capacity_of("fleets: {a: {start: {rate: $n}, steps: [{comment: 5}]}}", "30/h");
  EXPECT_EQ(capacity.modeled.text, "100/h");
  EXPECT_EQ(capacity.guaranteed.value, std::nullopt);
  EXPECT_THAT(capacity.why_no_guarantee, Not(IsEmpty()));
  EXPECT_LT(capacity.simulated.value, 100);
  EXPECT_EQ(cause_of(capacity), "random-arrivals");
}

TEST(Maxima, ARateBelowOneInItsPeriodIsAFraction) {
  const Capacity capacity = capacity_of("fleets: {a: {start: {rate: $n}, steps: [{comment: 10}]}}", "2/m");
  EXPECT_EQ(capacity.modeled.text, "0.83/m");
  EXPECT_EQ(capacity.modeled_with_margin.value, 0.66);
  EXPECT_GT(capacity.simulated.value, 0.3);
}

TEST(Maxima, AScaleThatNeverFailsIsALowerBound) {
  const Capacity capacity = capacity_of("fleets: {a: {steps: [{read_thread: 1, comments: $n}]}}");
  EXPECT_TRUE(capacity.modeled.at_least);
  EXPECT_TRUE(capacity.simulated.at_least);
  EXPECT_THAT(capacity.disagreements, IsEmpty());
}

TEST(Maxima, WhereLargerIsEasierTheyAreMinima) {
  const Capacity copies =
      capacity_of("identities: {x: {copies: $n}}\nfleets: {a: {jobs: 12, steps: [{comment: 20}]}}");
  EXPECT_TRUE(copies.is_minimum);
  EXPECT_EQ(copies.simulated.value, 3);
  EXPECT_EQ(copies.recommended.value, 3);
  EXPECT_EQ(copies.guaranteed.value, 3);
  const Capacity runners =
      capacity_of("fleets: {a: {jobs: 20, runners: $n, finish_within: 1h, steps: [{work: 10m}]}}");
  EXPECT_EQ(value_of(runners.recommended, runners.is_minimum), "4");
  const Capacity work = capacity_of("fleets: {a: {timeout: 1h, steps: [{work: $n}, {work: 1s}]}}", "10m");
  EXPECT_FALSE(work.is_minimum);
  EXPECT_EQ(work.simulated.text, "59m58s");
}

TEST(Maxima, RecommendedStandsBackFromAnEdgeThatFewRunsFound) {
  const Capacity capacity = capacity_of(
      "fleets: {a: {policy: coordinated, jobs: $n, runners: 4, steps: [{read: 9..20}, {create_issue: 2}]}}");
  EXPECT_LT(capacity.recommended.value.value(), 0.97 * capacity.simulated.value.value());
  EXPECT_GT(capacity.recommended.value.value(), 0.9 * capacity.simulated.value.value());
}

TEST(Disagreements, NameWhatTheSimulationSaw) {
  for (const auto& [cause, yaml] : std::vector<std::pair<std::string, std::string>>{
           {"aligned-burst", "fleets: {a: {jobs: $n, steps: [{comment: 10}, {work: 10m}]}}"},
           {"runner-packing",
            "fleets: {a: {jobs: $n, runners: 2, start: {every: 1h}, steps: [{work: 40m}]}}"},
           {"random-draws",
            "fleets: {a: {jobs: $n, start: {spread: 50m}, steps: [{query: 1, points: 1..200}]}}"},
           {"whole-collectors", "fleets: {a: {jobs: $n, admission: {grant: 1000}, steps: [{read: 10}]}}"},
           {"pacing", "fleets: {a: {policy: coordinated, timeout: 5m, jobs: $n, steps: [{comment: 4}]}}"},
           {"caching",
            "fleets: {a: {policy: adaptive, replicas: 1, start: {every: 30m}, steps: [{read: $n, changes: "
            "0%}]}}"},
           {"window-phase",
            "fleets: {a: {steps: [{query: 1, points: $n}, {work: 1h}, {query: 1, points: $n}]}}"},
           {"faults",
            "github: {faults: [{respond: 500, first: 1}]}\nfleets: {a: {jobs: $n, steps: [{read: 1}]}}"},
           {"token-expiry",
            "identities: {x: {kind: installation}}\nfleets: {a: {jobs: $n, replicas: 1, renew_token: false, "
            "steps: [{read: 1}, {work: 5m}]}}"},
           {"staggered-fleets",
            "fleets: {a: {jobs: $n, steps: [{comment: 1}]}, b: {jobs: $n, start: {at: 5m}, steps: [{comment: "
            "1}]}}"}}) {
    EXPECT_EQ(cause_of(capacity_of(yaml)), cause) << yaml;
  }
}

TEST(Fixes, EachListedOneIsHealthyWhenItsFlagsAreApplied) {
  const Source source = Source::parse(
      "params: {n: 12}\nscale: n\nidentities: {me: {background: {people: {content: 30/m}}}}\n"
      "fleets: {a: {jobs: $n, start: {at: 1m}, steps: [{comment: 5}, {work: 30s}]}}");
  const RunResult result = run(source, {.seeds = 5});
  EXPECT_THAT(kinds_of_fix(result),
              ElementsAre("scale", "spread", "runners", "identity", "proxy", "policy", "policy", "policy"));
  for (const Fix& fix : result.fixes) {
    const RunResult fixed = run(with_flags(source, fix.flags), {.seeds = 5, .search = false});
    EXPECT_TRUE(fixed.healthy()) << fix.change;
    EXPECT_NEAR(to_seconds(fix.finished_at), fixed.spread("finished_at").median, 1e-5) << fix.change;
  }
}

TEST(Fixes, SlowALaunchOrAddRunnersButNeverAnAccount) {
  EXPECT_THAT(
      kinds_of_fix(run_of("fleets: {a: {start: {cron: '* * * * *'}, steps: [{query: 1, points: 100}]}}")),
      Contains("slower"));
  const RunResult late =
      run_of("fleets: {a: {jobs: 8, runners: 1, start: {every: 1h}, steps: [{work: 10m}]}}");
  EXPECT_THAT(kinds_of_fix(late), Contains("runners"));
  for (const Fix& fix : late.fixes) EXPECT_THAT(fix.flags[1], Not(HasSubstr("copies")));
  EXPECT_THAT(run_of("fleets: {a: {steps: [{read: 1}]}}").fixes, IsEmpty());
}

TEST(Fixes, SayWhenRetriesMakeOneTooMuchWorkToTry) {
  const RunResult result = run(Source::parse(
      "github: {faults: [{respond: 500}]}\nfleets: {a: {jobs: 99, timeout: 99d, steps: [{read: 1}]}}"));
  EXPECT_THAT(result.fixes, IsEmpty());
  EXPECT_THAT(result.assumptions, Contains(HasSubstr("too much work")));
}

TEST(Sensitivity, SaysWhenTheVerdictRestsOnShortBlocks) {
  const RunResult result = run_of("fleets: {a: {policy: paced, jobs: 6, steps: [{comment: 14}]}}");
  EXPECT_TRUE(result.healthy());
  EXPECT_FALSE(result.verdict_survives());
  EXPECT_TRUE(run_of("fleets: {a: {policy: paced, jobs: 5, steps: [{comment: 14}]}}").verdict_survives());
}

TEST(Expect, MustHoldOnEverySeedAndNamesOneThatFails) {
  const std::string yaml = "fleets: {a: {steps: [{read: 1..9}]}}\nexpect: ";
  EXPECT_TRUE(
      run_of(yaml +
             "{requests.sent: 1..9, first_refusal: null, limits.bot.core.spent_by.a: '>= 1', seeds: 5}")
          .passed());
  const RunResult result = run_of(yaml + "{requests.sent: '> 3'}");
  EXPECT_FALSE(result.passed());
  EXPECT_LE(result.worst.metrics.sent, 3);
  EXPECT_FALSE(run_of(yaml + "{first_refusal.at: '< 1h'}").passed());
}

TEST(Expect, AMisspeltPathIsAnInputError) {
  const auto error = [](const std::string& expect) {
    return testing::error_from(
        [&] { checked_scenario(Source::parse("fleets: {a: {steps: [{read: 1}]}}\nexpect: " + expect)); });
  };
  EXPECT_EQ(error("{jobs.faild: 0}"),
            R"(scenario:2:10: expect.jobs.faild: results have no "faild" here; did you mean "failed"?)");
  EXPECT_THAT(error("{capacity.modeled: 3}"), HasSubstr("without a scale"));
}

TEST(Policy, MayBudgetAPoolThatTheScenarioAdds) {
  const auto with_budget = [](const std::string& pool) {
    return "github: {limits: {audit: 5/m}}\nfleets: {a: {policy: {budget: {" + pool +
           ": 5/m}}, steps: [{read: 12, pool: audit}]}}";
  };
  EXPECT_TRUE(run_of(with_budget("audit")).healthy());
  EXPECT_FALSE(run_of(with_budget("core")).healthy());
  EXPECT_THAT(testing::error_from([&] { run_of(with_budget("audti")); }),
              HasSubstr("did you mean \"audit\""));
}

TEST(Compare, RunsEveryCombinationOnTheSameSeeds) {
  const Source source =
      Source::parse("params: {n: 1}\ngithub: {latency: 1s}\nfleets: {a: {jobs: $n, steps: [{comment: 14}]}}");
  const Comparison rows =
      compare(plan_rows(source, {"single-attempt,paced"}, {}, {"n=5,6"}), {.search = false});
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[1].policy, "single-attempt");
  EXPECT_EQ(rows[1].params[0].second, "6");
  EXPECT_FALSE(rows[1].result.healthy());
  EXPECT_TRUE(rows[3].result.healthy());
  EXPECT_EQ(rows[0].result.seeds, rows[3].result.seeds);
  EXPECT_THAT(testing::error_from([&] { plan_rows(source, {}, {}, {"n=1,2", "n=3"}); }), HasSubstr("twice"));
}

}  // namespace
}  // namespace cao::study
