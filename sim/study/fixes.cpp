#include "study/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "study/maxima.hpp"

namespace cao::study {
namespace {

using scenario::Fleet;

/// Words for people and flags for the command. No flags means that it does not apply.
struct Candidate {
  std::string change;
  Flags flags;

  void set(const Fleet& fleet, std::string_view key, std::string_view value) {
    const Flags flag = set_flag(fmt::format("fleets.{}.{}", fleet.name, key), value);
    flags.insert(flags.end(), flag.begin(), flag.end());
    ++fleets_by_setting[fmt::format("fleets.*.{}={}", key, value)];
  }

  /// One flag for all fleets, where each gets the same.
  void shorten(std::size_t fleets) {
    const auto to_all = [&](const auto& setting) { return setting.second == fleets; };
    if (fleets < 2 || fleets_by_setting.empty() || !std::ranges::all_of(fleets_by_setting, to_all)) return;
    flags.clear();
    for (const auto& setting : fleets_by_setting) flags.insert(flags.end(), {"--set", setting.first});
  }

  std::map<std::string, std::size_t> fleets_by_setting;
};

class FixFinder {
 public:
  FixFinder(Laboratory& laboratory, const RunResult& result)
      : laboratory_{&laboratory}, scenario_{&laboratory.scenario()}, result_{&result} {}

  std::vector<Fix> find() {
    if (laboratory_->source().is_schema_1()) return find_for_collectors();
    smaller_scale();
    first_that_works("spread",
                     {10s, 30s, 1min, 2min, 5min, 10min, 15min, 30min, 1h, 90min, 2h, 3h, 6h, 12h, 24h},
                     &FixFinder::spread);
    first_that_works("slower", {1.1, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 12.0, 24.0, 60.0}, &FixFinder::slower);
    first_that_works("runners", {0.75, 0.5, 1.0 / 3, 0.25, 0.125, 0.0625, 0.02, 0.005, 0.0},
                     &FixFinder::runners);
    if (worst().late > 0) first_that_works("runners", {1.25, 1.5, 2.0, 4.0, 8.0}, &FixFinder::runners);
    if (worst().timed_out > 0) first_that_works("timeout", {1.5, 2.0, 4.0}, &FixFinder::timeout);
    keep_if_it_works("token", renewal());
    for (const char* policy : {"paced", "adaptive", "coordinated"})
      keep_if_it_works("policy", better_policy(policy));
    keep_if_it_works("identity", installation());
    return std::move(fixes_);
  }

 private:
  [[nodiscard]] const fleet::Metrics& worst() const { return result_->worst.metrics; }

  /// A fix for collectors must also leave the reserves alone.
  std::vector<Fix> find_for_collectors() {
    stop_ = fleet::Options::Stop::kAtHarmOrRefusal;
    laboratory_->begin("fixes");
    if (const Maximum& most = result_->capacity->simulated; most.value > 0)
      keep_if_it_works("scale", {"Cut repositories to " + most.text, set_flag("repositories", most.text)});
    first_that_works("spread", {2.0, 3.0, 4.0, 6.0, 12.0, 24.0}, &FixFinder::longer_collection);
    first_that_works("runners", {0.5, 0.25, 0.0}, &FixFinder::parallelism);
    if (worst().late > 0) first_that_works("runners", {2.0, 4.0, 8.0, 16.0, 32.0}, &FixFinder::parallelism);
    return std::move(fixes_);
  }

  [[nodiscard]] Candidate longer_collection(double factor) const {
    const Fleet& collectors = scenario_->fleets.front();
    const Duration window = from_seconds(to_seconds(collectors.start.spread.low) * factor);
    if (window > collectors.start.interval.value_or(scenario_->duration)) return {};
    return {"Collect over " + format_duration(window),
            set_flag("collectionWindowHours", fmt::format("{}", to_hours(window)))};
  }

  [[nodiscard]] Candidate parallelism(double factor) const {
    const std::int64_t now = scenario_->fleets.front().runners;
    if (now == scenario::kUnboundedRunners) return {};
    const auto then = std::max<std::int64_t>(1, std::llround(static_cast<double>(now) * factor));
    return {fmt::format("Run {} at a time", counted(then, "collector")),
            set_flag("runner.parallelism", std::to_string(then))};
  }

  bool keep_if_it_works(std::string_view kind, Candidate candidate) {
    candidate.shorten(scenario_->fleets.size());
    const Trial* tried = candidate.flags.empty() ? nullptr : laboratory_->attempt(candidate.flags, stop_);
    if (tried == nullptr || tried->failure) return false;
    const Duration before = from_seconds(result_->spread("finished_at").median);
    fixes_.push_back({std::string{kind}, std::move(candidate.change), std::move(candidate.flags),
                      tried->median_finish, tried->median_finish - before, tried->most_refused});
    return true;
  }

  template <typename Size>
  void first_that_works(std::string_view kind, std::initializer_list<std::type_identity_t<Size>> sizes,
                        Candidate (FixFinder::*make)(Size) const) {
    laboratory_->begin("fixes");
    for (const Size size : sizes) {
      if (keep_if_it_works(kind, (this->*make)(size))) return;
    }
  }

  /// The file's scale or, without one, the jobs of its only fleet.
  void smaller_scale() {
    std::optional<scenario::Scale> scale = scenario_->scale;
    const Fleet& only = scenario_->fleets.front();
    if (!scale && scenario_->fleets.size() == 1 && only.jobs.fixed()) {
      scale = {.name = fmt::format("fleets.{}.jobs", only.name), .written = only.jobs.high};
    }
    if (!scale || scale->written < 2) return;
    laboratory_->begin("fixes");
    std::int64_t start = scale->written - 1;
    if (result_->capacity && result_->capacity->survivable.value && !result_->capacity->shorter_is_better) {
      start = static_cast<std::int64_t>(*result_->capacity->survivable.value);
    }
    const Edge edge = find_edge(
        start, scale->written - 1, scale->kind == scenario::Scale::Kind::kDuration, [&](std::int64_t load) {
          return laboratory_->passes(flags_at(*scale, load), fleet::Options::Stop::kAtHarm);
        });
    if (edge.load == 0) return;
    const std::string_view verb = scale->kind == scenario::Scale::Kind::kDuration ? "Lengthen" : "Cut";
    keep_if_it_works("scale", {fmt::format("{} {} to {}", verb, scenario_->scale ? scale->name : "jobs",
                                           scale->text_at(edge.load)),
                               flags_at(*scale, edge.load)});
  }

  [[nodiscard]] Candidate spread(Duration span) const {
    Candidate candidate{fmt::format("Spread each launch over {}", format_duration(span))};
    for (const Fleet& fleet : scenario_->fleets) {
      const bool fits = span > fleet.start.spread.high && span <= fleet.start.interval.value_or(kForever);
      if (fleet.jobs.high > 1 && fits) candidate.set(fleet, "start.spread", format_duration(span));
    }
    return candidate;
  }

  [[nodiscard]] Candidate slower(double factor) const {
    Candidate candidate;
    std::vector<std::string> paces;
    for (const Fleet& fleet : scenario_->fleets) {
      if (fleet.start.rate) {
        const double count = fleet.start.rate->count / factor;
        const Rate rate{count >= 10 ? std::floor(count) : std::floor(count * 100) / 100,
                        fleet.start.rate->per};
        candidate.set(fleet, "start.rate", format_rate(rate));
        paces.push_back("at " + format_rate(rate));
      } else if (fleet.start.interval) {
        const Duration longer = from_seconds(
            to_seconds(fleet.start.every ? fleet.start.every->high : *fleet.start.interval) * factor);
        const std::string every =
            format_duration(longer < 10s ? longer : std::chrono::ceil<std::chrono::seconds>(longer));
        if (!fleet.start.cron.empty()) candidate.set(fleet, "start.cron", "null");
        candidate.set(fleet, "start.every", every);
        paces.push_back("every " + every);
      }
    }
    candidate.change =
        paces.size() == 1 ? "Launch " + paces.front() : fmt::format("Launch {} times less often", factor);
    return candidate;
  }

  [[nodiscard]] Candidate runners(double factor) const {
    Candidate candidate;
    std::int64_t total = 0;
    for (const Fleet& fleet : scenario_->fleets) {
      if (factor > 1 && fleet.runners == scenario::kUnboundedRunners) continue;
      const std::int64_t processes = std::max<std::int64_t>(1, fleet.replicas);
      const std::int64_t now =
          (fleet.runners == scenario::kUnboundedRunners ? fleet.jobs.high : fleet.runners) / processes;
      const auto then = std::max<std::int64_t>(1, std::llround(static_cast<double>(now) * factor));
      if (then == now || now == 0) continue;
      candidate.set(fleet, fleet.replicas == 0 ? "runners" : "concurrency", std::to_string(then));
      total += then * processes;
    }
    candidate.change = fmt::format("Run {} at a time", counted(total, "job"));
    return candidate;
  }

  [[nodiscard]] Candidate timeout(double factor) const {
    Candidate candidate{fmt::format("Give jobs {} times as long", factor)};
    for (std::size_t i = 0; i < scenario_->fleets.size(); ++i) {
      const Fleet& fleet = scenario_->fleets[i];
      if (result_->worst.fleets[i].metrics.timed_out == 0) continue;
      candidate.set(fleet, "timeout", format_duration(from_seconds(to_seconds(fleet.timeout) * factor)));
    }
    return candidate;
  }

  [[nodiscard]] Candidate renewal() const {
    Candidate candidate{"Renew tokens before they expire"};
    for (const Fleet& fleet : scenario_->fleets) {
      if (!fleet.renews_token) candidate.set(fleet, "renew_token", "true");
    }
    return candidate;
  }

  [[nodiscard]] Candidate better_policy(const std::string& name) const {
    laboratory_->begin("fixes");
    const auto has_it = [&](const Fleet& fleet) { return fleet.policy.name == name; };
    if (std::ranges::all_of(scenario_->fleets, has_it)) return {};
    return {fmt::format("Use the {} policy", name), {"--policy", name}};
  }

  /// One App installation in place of the token that was refused. It has its own limits, which people do not
  /// share.
  [[nodiscard]] Candidate installation() const {
    if (!worst().first_refusal) return {};
    const auto identity = std::ranges::find(scenario_->github.identities, worst().first_refusal->identity,
                                            &github::Identity::name);
    if (identity->kind == github::Identity::Kind::kInstallation) return {};
    return {fmt::format("Use an App installation in place of {}'s token", identity->name),
            set_flag("identities." + identity->name, "{kind: installation}")};
  }

  Laboratory* laboratory_;
  const scenario::Scenario* scenario_;
  const RunResult* result_;
  fleet::Options::Stop stop_ = fleet::Options::Stop::kAtHarm;
  std::vector<Fix> fixes_;
};

}  // namespace

std::vector<Fix> find_fixes(Laboratory& laboratory, const RunResult& result) {
  return FixFinder{laboratory, result}.find();
}

}  // namespace cao::study
