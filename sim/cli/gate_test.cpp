#include "study/gate.hpp"

#include <gmock/gmock.h>

#include "cli/testing.hpp"
#include "core/testing.hpp"

namespace cao::cli {
namespace {

using ::testing::AllOf;
using testing::cao_sim;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Gate : public ::testing::Test {
 protected:
  testing::Finished gate(std::vector<std::string> words) {
    words.insert(words.begin(), {"gate", "--baseline", baseline_, "--seeds", "3"});
    return cao_sim(words);
  }

  const testing::ScratchFolder folder_;
  const std::string baseline_ = folder_.path("new/baseline.json");
  const std::string burst_ = "scenarios/burst.yaml";
  const std::string small_ = folder_.write("small.yaml", "fleets: {a: {steps: [{comment: 40}]}}");
};

TEST_F(Gate, FailsWhenAnIssueTakesFifteenWritesForFourteen) {
  ASSERT_EQ(gate({burst_, "--update"}).exit, 0);
  EXPECT_EQ(gate({burst_}).out, "The gate passes: no regression in 1 scenario.\n");
  std::string text = read_file(burst_, 1 << 20);
  const std::string moved =
      folder_.write("a,b.yaml", text.insert(text.find("expect:"), "      - comment: 1\n"));
  const auto finished = gate({moved});
  EXPECT_EQ(finished.exit, 1);
  EXPECT_THAT(finished.out,
              AllOf(StartsWith("The gate FAILS"), ContainsRegex("WORSE +Agent burst +modeled +35 +33\n")));
  EXPECT_THAT(finished.err, AllOf(StartsWith("::error file="), HasSubstr("a%2Cb.yaml,title="),
                                  HasSubstr("modeled from 35 to 33")));
  EXPECT_THAT(gate({moved, "--format", "markdown"}).out,
              HasSubstr("| WORSE | Agent burst | modeled | 35 | 33 |"));
  EXPECT_THAT(gate({moved, "--format", "json"}).out, HasSubstr("\"passed\": false"));
}

TEST_F(Gate, FailsOnAWorseTransportAndPassesABetterOne) {
  gate({burst_, "--update"});
  const auto worse = gate({burst_, "--policy", "{extends: paced, attempts: 1}"});
  EXPECT_EQ(worse.exit, 1);
  EXPECT_THAT(worse.out, ContainsRegex("WORSE +Agent burst +survivable +35 "));
  const auto better = gate({burst_, "--policy", "adaptive"});
  EXPECT_EQ(better.exit, 0) << better.out;
  EXPECT_THAT(better.out, StartsWith("The gate passes: 1 of 1 scenario improved."));
  EXPECT_THAT(better.err, StartsWith("::notice "));
}

TEST_F(Gate, TakesASchema1File) {
  const std::string file = "scenarios/collectors-admission.yaml";
  gate({file, "--update"});
  EXPECT_EQ(gate({file}).exit, 0);
  EXPECT_THAT(gate({file, "--set", "quotas.core.limit=4000"}).out, ContainsRegex("WORSE .* modeled "));
}

TEST_F(Gate, NoticesLessHeadroomAndDamagedWritesWithoutAScale) {
  gate({small_, "--update"});
  const auto with = [&](const std::string& assignment) { return gate({small_, "--set", assignment}); };
  const auto tighter = with("fleets.a.steps.0.comment=41");
  EXPECT_THAT(tighter.out, ContainsRegex("WORSE +small +headroom +50% +48.75%"));
  EXPECT_THAT(tighter.err, HasSubstr("headroom from 50%25 to 48.75%25"));
  EXPECT_THAT(with("github.faults=[{respond: 502, first: 1}]").out,
              ContainsRegex("WORSE +small +writes.undelivered +0 +1"));
  EXPECT_EQ(with("fleets.a.steps.0.comment=39").exit, 0);
}

TEST_F(Gate, RefusesAMissingScenarioAndKeepsOthersOnUpdate) {
  const std::string other = folder_.write("other.yaml", "fleets: {a: {steps: [{read: 1}]}}");
  EXPECT_EQ(gate({small_}).exit, 2);
  gate({small_, "--update"});
  const auto missing = gate({small_, other});
  EXPECT_EQ(missing.exit, 2);
  EXPECT_THAT(missing.err, HasSubstr("\"other\" is missing from the baseline"));
  gate({other, "--update"});
  EXPECT_THAT(gate({small_}).out, HasSubstr("In the baseline, but not checked: other."));
  EXPECT_THAT(gate({small_, other, "--set", "name=same"}).err, HasSubstr("is named \"same\" too"));
}

TEST_F(Gate, RefusesADamagedBaselineAndOverwritesNothingElse) {
  gate({small_, "--update"});
  const std::string whole = read_file(baseline_, 1 << 20);
  const auto replaced = [&](std::string_view part, std::string_view by) {
    return std::string{whole}.replace(whole.find(part), part.size(), by);
  };
  for (const std::string& damaged :
       {std::string{}, whole.substr(0, whole.size() / 2), replaced("\"version\": 1", "\"version\": 2"),
        replaced("\"writes.lost\": 0,", ""), replaced("\"50%\"", "\"half\""), replaced("\"50%\"", "null")}) {
    write_file_atomically(baseline_, damaged);
    EXPECT_EQ(gate({small_}).exit, 2) << damaged;
    gate({small_, "--update"});
    EXPECT_EQ(read_file(baseline_, 1 << 20), whole);
  }
  EXPECT_THAT(cao_sim({"gate", small_, "--baseline", small_, "--update"}).err, HasSubstr("not a baseline"));
  EXPECT_EQ(gate({small_}).exit, 0);
}

TEST(GateMeasures, AreJudgedInTheirOwnUnits) {
  using study::Trend;
  const auto trend = [](const std::string& name, const std::string& from, const std::string& to) {
    study::Measures before;
    for (const std::string_view each : study::measure_names()) before.emplace(each, "0");
    study::Measures now = before;
    before[name] = from;
    now[name] = to;
    return study::changes_between(before, now).at(0).trend;
  };
  EXPECT_EQ(trend("simulated", "90/h", "2/m"), Trend::kBetter);
  EXPECT_EQ(trend("simulated", "5m", "6m"), Trend::kWorse);
  EXPECT_EQ(trend("simulated", "at least 900", "800"), Trend::kWorse);
  EXPECT_EQ(trend("simulated", "at least 900", "at least 800"), Trend::kChanged);
  EXPECT_EQ(trend("guaranteed", "3", "none"), Trend::kWorse);
  EXPECT_EQ(trend("bottleneck", "core", "content_hour"), Trend::kWorse);
  EXPECT_EQ(trend("scale", "issues", "none"), Trend::kWorse);
  EXPECT_EQ(trend("writes.lost", "0", "1"), Trend::kWorse);
  EXPECT_EQ(trend("writes.duplicates", "0", "1"), Trend::kWorse);
}

}  // namespace
}  // namespace cao::cli
