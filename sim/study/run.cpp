#include "study/run.hpp"

#include "crosscheck/collectors_file.hpp"
#include "scenario/decode.hpp"
#include "study/collectors.hpp"
#include "study/fixes.hpp"
#include "study/maxima.hpp"
#include "study/sensitivity.hpp"

namespace cao::study {

void replay_worst(const scenario::Scenario& scenario, const RunOptions& options, fleet::Outcome& worst) {
  fleet::Options replay{.listener = options.listen ? options.listen(scenario) : nullptr};
  if (options.timeline) replay.timeline_span = worst.metrics.finished_at.time_since_epoch();
  fleet::Outcome again = fleet::simulate(scenario, worst.seed, replay);
  if (again.digest != worst.digest)
    throw BrokenRun{"the same seed gives the same run", {"--seed", std::to_string(worst.seed)}};
  worst = std::move(again);
}

scenario::Scenario checked_scenario(const scenario::Source& source) {
  scenario::Scenario scenario =
      source.is_schema_1() ? crosscheck::decode_collectors(source) : scenario::decode(source);
  check_expectation_paths(scenario);
  return scenario;
}

Seeds seeds_for(const scenario::Scenario& scenario, const RunOptions& options) {
  return {options.seed.value_or(1), options.seeds.value_or(options.seed ? 1 : scenario.seeds),
          options.threads, options.progress};
}

scenario::Source with_seeds(scenario::Source source, const RunOptions& options) {
  if (options.seed || options.seeds)
    source.set("seeds=" + std::to_string(options.seeds.value_or(1)), "--seeds");
  return source;
}

RunResult run(const scenario::Source& given, const RunOptions& options) {
  const scenario::Source source = with_seeds(given, options);
  const scenario::Scenario scenario = checked_scenario(source);
  const Seeds seeds = seeds_for(scenario, options);
  Sweep swept = sweep(scenario, seeds);
  if (options.timeline || options.listen) replay_worst(scenario, options, swept.worst);
  RunResult result = summarise(scenario, swept.seeds, std::move(swept.worst));
  if (options.search) {
    Laboratory laboratory{source, scenario, seeds};
    if (scenario.scale)
      result.capacity = source.is_schema_1() ? find_collector_maxima(laboratory) : find_maxima(laboratory);
    result.fixes_tried = options.advice && !result.healthy();
    if (result.fixes_tried) result.fixes = find_fixes(laboratory, result);
    if (options.advice && !source.is_schema_1()) result.variants = try_other_settings(laboratory, result);
    if (laboratory.trials_given_up() > 0) {
      result.assumptions.emplace_back(
          "Some scales or changes were too much work to simulate, and are left out.");
    }
  }
  check_whole_run(scenario.expectations, options.search, result);
  return result;
}

}  // namespace cao::study
