#include "study/seeds.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace cao::study {
namespace {

/// Runs seeds in order of their number until `keep_going(index, outcome)` says no. Every seed below the
/// lowest such one is run, and of several errors the lowest seed's is thrown, so threads change nothing.
template <typename Visitor>
void for_each_seed(const scenario::Scenario& scenario, const Seeds& seeds, const fleet::Options& options,
                   Visitor keep_going) {
  std::atomic<std::int64_t> next = 0;
  std::atomic<std::int64_t> end = seeds.count;
  std::mutex mutex;
  std::exception_ptr error;
  const auto stop_at = [&](std::int64_t index, std::exception_ptr thrown) {
    const std::lock_guard lock{mutex};
    if (index >= end) return;
    end = index;
    error = std::move(thrown);
  };
  const auto work = [&](int /*worker*/) {
    for (std::int64_t index = next++; index < end; index = next++) {
      const std::uint64_t seed = seeds.first + static_cast<std::uint64_t>(index);
      try {
        if (!keep_going(static_cast<std::size_t>(index), fleet::simulate(scenario, seed, options)))
          stop_at(index, nullptr);
      } catch (const InvariantError& broken) {
        stop_at(index, std::make_exception_ptr(BrokenRun{broken.what(), {"--seed", std::to_string(seed)}}));
      } catch (...) {
        stop_at(index, std::current_exception());
      }
    }
  };
  const int cores = tbb::this_task_arena::max_concurrency();
  const auto workers = static_cast<int>(
      std::min<std::int64_t>(seeds.count, seeds.threads > 0 ? std::min(seeds.threads, cores) : cores));
  tbb::parallel_for(0, workers, work, tbb::simple_partitioner{});
  if (error) std::rethrow_exception(error);
}

}  // namespace

Sweep sweep(const scenario::Scenario& scenario, const Seeds& seeds) {
  Sweep swept{.seeds = std::vector<SeedSummary>(static_cast<std::size_t>(seeds.count))};
  std::mutex mutex;
  const SeedSummary* worst = nullptr;
  std::int64_t done = 0;
  if (seeds.progress) seeds.progress("seeds", 0, seeds.count);
  for_each_seed(scenario, seeds, {}, [&](std::size_t index, fleet::Outcome outcome) {
    const SeedSummary& summary = swept.seeds[index] = {
        outcome.seed, outcome.metrics, check_seed(scenario.expectations, outcome), tightest_of(outcome)};
    const std::lock_guard lock{mutex};
    if (worst == nullptr || summary.worse_than(*worst)) {
      worst = &summary;
      swept.worst = std::move(outcome);
    }
    if (seeds.progress) seeds.progress("seeds", ++done, seeds.count);
    return true;
  });
  return swept;
}

Trial trial(const scenario::Scenario& scenario, const Seeds& seeds, const fleet::Options& options) {
  Trial tried;
  std::vector<double> finishes(static_cast<std::size_t>(seeds.count));
  std::mutex mutex;
  for_each_seed(scenario, seeds, options, [&](std::size_t index, fleet::Outcome outcome) {
    const fleet::Metrics& metrics = outcome.metrics;
    const bool passes = !outcome.stopped_early && metrics.healthy();
    finishes[index] = to_seconds(metrics.finished_at);
    const std::lock_guard lock{mutex};
    tried.most_refused = std::max(tried.most_refused, metrics.refused);
    if (!passes && (!tried.failure || outcome.seed < tried.failure->seed)) tried.failure = std::move(outcome);
    return passes;
  });
  if (tried.failure) return {std::move(tried.failure)};
  tried.median_finish = from_seconds(median_of(std::move(finishes)));
  return tried;
}

}  // namespace cao::study
