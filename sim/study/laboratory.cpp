#include "study/laboratory.hpp"

#include <fmt/core.h>

#include "crosscheck/collectors_file.hpp"
#include "scenario/decode.hpp"
#include "scenario/estimate.hpp"

namespace cao::study {
namespace {

/// A trial may always cost this much, which is a few seconds, or this many times the run itself.
constexpr double kWorkAlwaysAllowed = 6e6;
constexpr double kRunsInTrial = 4;
constexpr double kTrialsInStage = 6;
/// Room for waits and retries, which expected work leaves out.
constexpr double kEventsInWork = 6;

}  // namespace

Flags set_flag(std::string_view name, std::string_view value) {
  return {"--set", fmt::format("{}={}", name, value)};
}

Laboratory::Laboratory(const scenario::Source& source, const scenario::Scenario& scenario, Seeds seeds)
    : source_{&source},
      scenario_{&scenario},
      seeds_{std::move(seeds)},
      most_in_trial_{std::max(kWorkAlwaysAllowed, kRunsInTrial * scenario::expected_work(scenario) *
                                                      static_cast<double>(seeds_.count))} {}

void Laboratory::begin(std::string stage) {
  stage_ = std::move(stage);
  trials_in_stage_ = 0;
  allowance_ = kTrialsInStage * most_in_trial_;
}

std::optional<scenario::Scenario> Laboratory::changed(const Flags& flags) const {
  try {
    scenario::Source source = *source_;
    for (std::size_t i = 0; i + 1 < flags.size(); i += 2) {
      flags[i] == "--policy" ? source.set_policy(flags[i + 1]) : source.set(flags[i + 1]);
    }
    if (source.is_schema_1()) return crosscheck::decode_collectors(source, scenario::Size::kAny);
    return scenario::decode(source, scenario::Fleets::kRequired, scenario::Size::kAny);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

const Trial* Laboratory::attempt(const Flags& flags, fleet::Options::Stop stop) {
  if (const auto known = tried_.find({flags, stop}); known != tried_.end()) return &known->second;
  // What passes with no refusal passes, and gives the same run, when refusals are allowed.
  const auto stricter = tried_.find({flags, fleet::Options::Stop::kAtHarmOrRefusal});
  if (stricter != tried_.end() && !stricter->second.failure) return &stricter->second;
  auto tried = run_trial(flags, stop);
  return tried ? &tried_.emplace(std::pair{flags, stop}, std::move(*tried)).first->second : nullptr;
}

Passes Laboratory::passes(const Flags& flags, fleet::Options::Stop stop) {
  const Trial* tried = attempt(flags, stop);
  if (tried == nullptr) return Passes::kUnknown;
  return tried->failure ? Passes::kNo : Passes::kYes;
}

std::optional<Trial> Laboratory::run_trial(const Flags& flags, fleet::Options::Stop stop) {
  const auto scenario = changed(flags);
  if (!scenario) return std::nullopt;
  const double in_seed = scenario::expected_work(*scenario);
  if (in_seed * static_cast<double>(seeds_.count) > std::min(most_in_trial_, allowance_)) {
    ++trials_given_up_;
    return std::nullopt;
  }
  if (seeds_.progress) seeds_.progress(stage_, ++trials_in_stage_, 0);
  try {
    Trial tried = trial(*scenario, seeds_,
                        {stop, static_cast<std::int64_t>(kEventsInWork * most_in_trial_) / seeds_.count});
    allowance_ -=
        in_seed * static_cast<double>(tried.failure
                                          ? static_cast<std::int64_t>(tried.failure->seed - seeds_.first) + 1
                                          : seeds_.count);
    return tried;
  } catch (const InputError&) {
    allowance_ -= most_in_trial_;
    ++trials_given_up_;
    return std::nullopt;
  } catch (BrokenRun& broken) {
    broken.flags.insert(broken.flags.begin(), flags.begin(), flags.end());
    throw;
  }
}

}  // namespace cao::study
