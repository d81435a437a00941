#include "app/actions/plan.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/actions/files.hpp"
#include "cao/core/testing.hpp"

namespace cao::actions {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Kind = github::Identity::Kind;

/// The files are called 0.yml, 1.yml and so on.
Plan planned(const std::vector<std::string>& texts) {
  std::vector<WorkflowFile> files;
  files.reserve(texts.size());
  for (const std::string& text : texts)
    files.push_back(
        read_workflow(text, files.size(), ".github/workflows/" + std::to_string(files.size()) + ".yml"));
  return plan_of(files);
}

constexpr const char* kHasToken = "env: {GH_TOKEN: '${{ github.token }}'}\n";

/// `keys` are lines of a job that has a token.
Plan one_job(const std::string& on, const std::string& keys) {
  return planned({"on: " + on + "\n" + kHasToken + "jobs:\n  other: {}\n  j:\n    " + keys});
}

std::vector<std::string> events_that_run(const std::string& condition) {
  std::vector<std::string> events;
  for (const Run& run :
       one_job("{schedule: [{cron: '0 0 * * *'}], issues: , pull_request: }", "if: \"" + condition + '"')
           .runs) {
    if (run.jobs.size() == 2) events.push_back(run.trigger.event);
  }
  return events;
}

TEST(Condition, IsWorkedOutForEachTrigger) {
  const std::vector<std::string> all{"schedule", "issues", "pull_request"};
  const std::vector<std::pair<std::string, std::vector<std::string>>> conditions{
      {"github.event_name == 'Issues'", {"issues"}},
      {"${{ !(github.event_name != 'schedule') }}", {"schedule"}},
      {"github['event_name'] == 'issues' || vars.ON && github.event.pull_request",
       {"issues", "pull_request"}},
      {R"(contains(fromJSON('[\"issues\", \"pull_request_target\"]'), github.event_name))", {"issues"}},
      {"startsWith(github.event_name, 'pull') && github.actor != 'it''s'", {"pull_request"}},
      {"github.event.action == 'opened'", {"issues", "pull_request"}},
      {"github.event.schedule == '0 0 * * *'", {"schedule"}},
      {"inputs.force", {}},
      {"inputs.dry_run == false", all},
      {"failure()", {}},
      {"always() && needs.other.outputs.n > 0", all},
      {"false &&", all},
      {std::string(5000, '('), all}};
  for (const auto& [condition, events] : conditions)
    EXPECT_EQ(events_that_run(condition), events) << condition;
}

TEST(Needs, OrderJobsAndPassOverThoseWithoutAToken) {
  const Plan plan = planned({R"(on: push
jobs:
  report: {needs: [build, never], if: always(), steps: [{uses: a/b@v1}]}
  build: {needs: plan, steps: [{uses: actions/checkout@v4}, {run: make}]}
  plan: {steps: [{uses: a/b@v1}]}
  never: {if: false, steps: [{uses: a/b@v1}]}
  later: {needs: never, steps: [{uses: a/b@v1}]})"});
  const std::vector<Job>& jobs = plan.runs.at(0).jobs;
  ASSERT_EQ(jobs.size(), 2U);
  EXPECT_EQ(jobs[1].name, "report");
  EXPECT_THAT(jobs[1].needs, ElementsAre(0));
  EXPECT_TRUE(jobs[1].always);
  std::vector<std::string> left_out;
  left_out.reserve(plan.left_out.size());
  for (const LeftOut& job : plan.left_out) left_out.push_back(job.name);
  EXPECT_THAT(left_out, ElementsAre("build", "never", "later"));
  EXPECT_THAT(testing::error_from([] { planned({"on: push\njobs: {a: {needs: b}, b: {needs: a}}"}); }),
              HasSubstr("needs this one"));
}

TEST(Token, IsFoundWhereverItComesFrom) {
  const std::vector<std::pair<std::string, std::optional<Kind>>> steps{
      {"{run: x, env: {GH_TOKEN: '${{ secrets.ANYTHING }}'}}", Kind::kUser},
      {"{run: x, env: {KEY: '${{ secrets.BOT_PAT }}'}}", Kind::kUser},
      {"{run: x, env: {BOT_TOKEN: '${{ secrets.BOT }}'}}", Kind::kUser},
      {"{run: x, env: {BOT_TOKEN: '${{ secrets.BOT }}', GH_TOKEN: '${{ github.token }}'}}", Kind::kActions},
      {"{uses: a/b@v1, with: {token: '${{ secrets.RELEASE || github.token }}'}}", Kind::kUser},
      {"{uses: a/b@v1, with: {token: '${{ inputs.token || secrets.GITHUB_TOKEN }}'}}", Kind::kActions},
      {"{run: x, env: {A: '${{ secrets.B }}'}}, {uses: a/b@v1, with: {token: '${{ env.A }}'}}", Kind::kUser},
      {"{run: 'curl -u ${{ github.token }}'}", Kind::kActions},
      {"{id: t, uses: tibdex/github-app-token@v2}, {run: x, env: {K: '${{ steps.t.outputs.token }}'}}",
       Kind::kInstallation},
      {"{uses: a/b@v1}, {uses: a/deploy@v1, with: {token: '${{ secrets.FLY_API_TOKEN }}'}}", Kind::kActions},
      {"{uses: a/b@v1}, {uses: a/create-pull-request@v1, with: {token: '${{ secrets.BOT }}'}}", Kind::kUser},
      {"{run: 'curl -H \"Authorization: Bearer ${{ secrets.BOT }}\" https://api.github.com/user'}",
       Kind::kUser},
      {"{uses: a/b@v1}, {run: 'echo ${{ secrets.BOT_TOKEN }} | gh auth login --with-token'}", Kind::kUser},
      {R"({uses: a/b@v1}, {run: "curl -u ${{ secrets.BOT_TOKEN }} \\\n $GITHUB_API_URL"})", Kind::kUser},
      {R"({uses: a/b@v1}, {run: "ship ${{ secrets.SHIP_TOKEN }}\ncurl $GITHUB_API_URL"})", Kind::kActions},
      {"{run: './sync ${{ secrets.BOT_TOKEN }}'}", Kind::kUser},
      {"{run: 'publish ${{ secrets.NPM_TOKEN }} ${{ secrets.PASSWORD }}'}", std::nullopt},
      {"{uses: a/b@v1, if: false}", std::nullopt},
      {"{run: x, env: {NPM_TOKEN: '${{ secrets.PUBLISH }}', FILE: '${{ secrets.KEY_PATH }}'}}", std::nullopt},
      {"{uses: codecov/codecov-action@v5, with: {token: '${{ secrets.T }}'}}", std::nullopt}};
  for (const auto& [step, kind] : steps) {
    const std::vector<Job> jobs =
        planned({"on: push\njobs:\n  a: {uses: o/r/x.yml@v1}\n  b: {steps: [" + step + "]}"}).runs.at(0).jobs;
    EXPECT_EQ(jobs.size() == 2 ? std::optional{jobs[1].token->kind} : std::nullopt, kind) << step;
  }
}

TEST(Group, HoldsOnlyWhereEveryRunHasTheSame) {
  const auto has_group = [](const std::string& on, const std::string& name) {
    return one_job(on, "concurrency: " + name).runs.at(0).jobs.at(1).group.has_value();
  };
  EXPECT_TRUE(has_group("issues", "${{ github.workflow }}-${{ github.ref }}"));
  EXPECT_TRUE(has_group("{push: {branches: [main]}}", "${{ github.ref }}"));
  EXPECT_TRUE(has_group("{schedule: [{cron: '0 0 * * *'}]}", "a-${{ github.event.issue.number }}"));
  EXPECT_FALSE(has_group("push", "${{ github.ref }}"));
  EXPECT_FALSE(has_group("pull_request", "${{ github.event.pull_request.number || 'all' }}"));
  EXPECT_FALSE(has_group("issues", "${{ github.head_ref || github.run_id }}"));
  EXPECT_FALSE(has_group("issues", "a-${{ github.run_id }}-${{ github.workflow }}"));
  EXPECT_FALSE(has_group("issues", "${{ format('a-{0}', matrix.os) }}"));
  const Plan plan =
      one_job("[issues, push]",
              "concurrency: {group: G, cancel-in-progress: \"${{ github.event_name == 'push' }}\"}");
  EXPECT_FALSE(plan.runs.at(0).jobs.at(1).group->cancels_in_progress);
  EXPECT_TRUE(plan.runs.at(1).jobs.at(1).group->cancels_in_progress);
}

TEST(Schedule, FiresAtMostEveryFiveMinutes) {
  for (const auto& [written, run] : {std::pair{"* * * * *", "*/5 * * * *"},
                                     {"*/2 9 * * *", "*/5 9 * * *"},
                                     {"0,1,30,58 * * * *", "0,30 * * * *"},
                                     {"*/7 * * * *", "*/7 * * * *"},
                                     {"*/59 * * * *", "*/59 * * * *"},
                                     {"1-59/7 * * * *", "1-59/7 * * * *"},
                                     {"0,58 9 * * *", "0,58 9 * * *"}}) {
    const Plan plan = one_job("{schedule: [{cron: '" + std::string{written} + "'}]}", "name: j");
    EXPECT_EQ(plan.runs.at(0).trigger.lines.at(0).text(), run);
  }
}

TEST(Schedule, JoinsLinesUnlessTheyMeetOrAreToldApart) {
  const std::string lines = "{schedule: [{cron: '0 1 * * *'}, {cron: '0 2 * * *'}";
  EXPECT_EQ(one_job(lines + "]}", "name: j").runs.size(), 1U);
  EXPECT_EQ(one_job(lines + ", {cron: '0 * * * 1'}]}", "name: j").runs.size(), 2U);
  const Plan plan = one_job(lines + "]}", "if: github.event.schedule == '0 2 * * *'");
  EXPECT_EQ(plan.runs.at(0).jobs.size(), 1U);
  EXPECT_EQ(plan.runs.at(1).jobs.size(), 2U);
}

TEST(Timeout, IsCappedByTheRunner) {
  const auto timeout_on = [](const std::string& runner) {
    return one_job("push", "timeout-minutes: 9999\n    runs-on: " + runner)
        .runs.at(0)
        .jobs.at(1)
        .timeout.value_or(6h);
  };
  EXPECT_EQ(timeout_on("ubuntu-latest"), 6h);
  EXPECT_EQ(timeout_on("ubuntu-slim"), 15min);
  EXPECT_EQ(timeout_on("[self-hosted, linux]"), 120h);
}

TEST(Call, RunsTheCalledJobsWithWhatTheyAreHanded) {
  const Plan plan = planned({R"(on: issues
jobs:
  call:
    strategy: {matrix: {n: [1, 2, 3]}}
    uses: ./.github/workflows/1.yml
    with: {full: false}
    secrets: {key: '${{ secrets.GITHUB_TOKEN }}'}
  last: {needs: call, steps: [{uses: a/b@v1}]})",
                             R"(on: {workflow_call: {inputs: {label: {default: true}}}}
env: {GH_TOKEN: '${{ secrets.key }}'}
jobs:
  full: {if: inputs.full}
  label: {if: inputs.label, strategy: {matrix: {m: [1, 2]}}})"});
  ASSERT_EQ(plan.runs.size(), 1U);
  const std::vector<Job>& jobs = plan.runs[0].jobs;
  ASSERT_EQ(jobs.size(), 2U);
  EXPECT_EQ(jobs[0].copies, 6);
  EXPECT_EQ(jobs[0].token->kind, Kind::kActions);
  EXPECT_THAT(jobs[1].needs, ElementsAre(0));
  EXPECT_THAT(
      testing::error_from([] { planned({"on: push\njobs: {a: {uses: ./.github/workflows/0.yml}}"}); }),
      HasSubstr("10 deep"));
}

TEST(RunByHand, CountsOnlyWhereNothingElseRuns) {
  const std::string by_hand = "on: workflow_dispatch\njobs: {a: {}}";
  EXPECT_EQ(planned({by_hand}).runs.size(), 1U);
  EXPECT_EQ(planned({by_hand, "on: push\njobs: {a: {}}"}).left_out.size(), 1U);
}

auto has_note(const std::string& text) { return Contains(::testing::Field(&Note::text, HasSubstr(text))); }

TEST(Token, OfAnUnknownServiceIsNotedAndDisplacesNone) {
  const std::string deploy = "{uses: a/deploy@v1, with: {token: '${{ secrets.SHIP_TOKEN }}'}}";
  const Plan beside = planned({"on: push\njobs: {a: {steps: [{uses: a/b@v1}, " + deploy + "]}}"});
  EXPECT_EQ(beside.runs.at(0).jobs.at(0).token.value_or(Token{Kind::kUser}).kind, Kind::kActions);
  EXPECT_THAT(beside.assumptions, has_note("the secret is not for GitHub"));
  EXPECT_THAT(planned({"on: push\njobs: {a: {steps: [" + deploy + "]}}"}).assumptions,
              has_note("the secret is a token for GitHub"));
}

TEST(Token, OfOneAppIsOneBudgetHoweverItsOwnerIsWritten) {
  const auto app = [](const std::string& inputs) {
    return planned({"on: push\njobs: {a: {steps: [{id: t, uses: actions/create-github-app-token@v1, with: {" +
                    inputs + "}}, {run: 'x ${{ steps.t.outputs.token }}'}]}}"})
        .runs.at(0)
        .jobs.at(0)
        .token.value_or(Token{})
        .app;
  };
  EXPECT_EQ(app("app-id: 1, owner: '${{ github.repository_owner }}'"), app("app-id: 1"));
  EXPECT_EQ(app("owner: acme, app-id: 1"), app("app-id: 1"));
  EXPECT_NE(app("app-id: 2"), app("app-id: 1"));
}

TEST(Runner, IsFoundInAMatrixOrElseNoted) {
  const std::vector<std::tuple<std::string, std::string, Runner>> matrices{
      {"os", "{OS: [macos-14, macos-15], n: [1, 2]}", Runner::kHostedMac},
      {"os", "{include: [{os: macos-14}]}", Runner::kHostedMac},
      {"on.os", "{on: [{os: macos-14}]}", Runner::kHostedMac},
      {"os", "{os: [[self-hosted, linux]]}", Runner::kOwn},
      {"os", "{os: [macos-14], include: [{os: ubuntu-latest}]}", Runner::kHosted},
      {"os", "{os: '${{ fromJSON(vars.OS) }}', include: [{os: macos-14}]}", Runner::kHosted}};
  for (const auto& [variable, matrix, runner] : matrices) {
    const Plan plan = one_job(
        "push", fmt::format("runs-on: ${{{{ matrix.{} }}}}\n    strategy: {{matrix: {}}}", variable, matrix));
    EXPECT_EQ(plan.runs.at(0).jobs.at(1).runner, runner) << matrix;
    EXPECT_EQ(::testing::Value(plan.assumptions, has_note("mixed or not known")), runner == Runner::kHosted)
        << matrix;
  }
}

TEST(Folder, WithWorkflowsOfItsOwnHidesNoRepository) {
  const testing::ScratchFolder folder;
  for (const std::string repository : {"", "clone/", "copy/", "vendor/library/"}) {
    std::filesystem::create_directories(folder.path(repository + ".github/workflows"));
    folder.write(repository + ".github/workflows/a.yml", "on: push\njobs: {a: {}}");
  }
  std::filesystem::create_directory(folder.path("clone/.git"));
  EXPECT_EQ(workflows_under(folder.path()).workflows.size(), 3U);
  EXPECT_THAT(workflows_under(folder.path()).warnings, ElementsAre(HasSubstr("library: left out")));
  std::filesystem::create_directory(folder.path(".git"));
  EXPECT_EQ(workflows_under(folder.path()).workflows.size(), 2U);
  EXPECT_THAT(workflows_under(folder.path()).warnings,
              ElementsAre(HasSubstr("copy: left out"), HasSubstr("library: left out")));
}

}  // namespace
}  // namespace cao::actions
