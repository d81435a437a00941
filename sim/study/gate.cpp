#include "study/gate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/quantity.hpp"
#include "core/text.hpp"

namespace cao::study {
namespace {

enum class Reading : std::uint8_t { kWord, kMaximum, kHigherIsBetter, kLowerIsBetter };

struct Measure {
  std::string_view name;
  Reading reading;
};

/// A name with a dot is a metric, and its measure is the most on any seed.
constexpr auto kMeasures = std::to_array<Measure>({{"scale", Reading::kWord},
                                                   {"guaranteed", Reading::kMaximum},
                                                   {"recommended", Reading::kMaximum},
                                                   {"modeled", Reading::kMaximum},
                                                   {"simulated", Reading::kMaximum},
                                                   {"survivable", Reading::kMaximum},
                                                   {"bottleneck", Reading::kWord},
                                                   {"fullest_limit", Reading::kWord},
                                                   {"headroom", Reading::kHigherIsBetter},
                                                   {"seeds", Reading::kWord},
                                                   {"unhealthy_seeds", Reading::kLowerIsBetter},
                                                   {"requests.refused", Reading::kLowerIsBetter},
                                                   {"jobs.failed", Reading::kLowerIsBetter},
                                                   {"jobs.timed_out", Reading::kLowerIsBetter},
                                                   {"jobs.deferred", Reading::kLowerIsBetter},
                                                   {"jobs.late", Reading::kLowerIsBetter},
                                                   {"writes.lost", Reading::kLowerIsBetter},
                                                   {"writes.duplicates", Reading::kLowerIsBetter},
                                                   {"writes.undelivered", Reading::kLowerIsBetter},
                                                   {"writes.skipped", Reading::kLowerIsBetter}});

constexpr std::string_view kNone = "none";

/// How good a value is: higher is better.
struct Merit {
  double amount = 0;
  bool or_better = false;  ///< The search ended there before anything failed.
};

std::optional<Merit> merit_of_maximum(std::string_view text) {
  if (text == kNone) return Merit{-std::numeric_limits<double>::infinity()};
  const bool open = text.starts_with("at least ") || text.starts_with("at most ");
  if (open) text.remove_prefix(text.find(' ', 3) + 1);
  if (const auto count = parse_number(text)) return Merit{*count, open};
  if (const auto rate = parse_rate(text)) return Merit{rate->in(1h), open};
  if (const auto span = parse_duration(text)) return Merit{-to_seconds(*span), open};
  return std::nullopt;
}

std::optional<Merit> merit_of(Reading reading, std::string_view text) {
  if (reading == Reading::kWord) return Merit{};
  if (reading == Reading::kMaximum) return merit_of_maximum(text);
  const auto amount = parse_share(text);
  if (!amount) return std::nullopt;
  return Merit{reading == Reading::kHigherIsBetter ? *amount : -*amount};
}

Trend trend_between(const Merit& before, const Merit& now) {
  if (now.amount < before.amount && !now.or_better) return Trend::kWorse;
  if (now.amount > before.amount && !before.or_better) return Trend::kBetter;
  return Trend::kChanged;
}

/// Judges the changes whose meaning depends on the others.
void weigh_together(std::vector<Change>& changes) {
  const auto improved = [&](std::string_view name) {
    const auto found = std::ranges::find(changes, name, &Change::measure);
    return found != changes.end() && found->trend == Trend::kBetter;
  };
  const bool survives_more = improved("unhealthy_seeds") || improved("survivable");
  for (Change& change : changes) {
    // Maxima in another unit prove nothing, so the baseline must be renewed on purpose.
    if (change.measure == "scale" && change.before != kNone) change.trend = Trend::kWorse;
    if (change.measure == "bottleneck" && change.now != kNone && !improved("simulated"))
      change.trend = Trend::kWorse;
    // A client that waits where it used to give up sends more, and is refused more.
    const bool is_effort = change.measure == "headroom" || change.measure == "requests.refused";
    if (is_effort && survives_more && change.trend == Trend::kWorse) change.trend = Trend::kChanged;
  }
}

std::string share_text(double share) { return format_share(std::round(share * 1e6) / 1e6 + 0.0); }
std::string or_none(const std::string& word) { return word.empty() ? std::string{kNone} : word; }

}  // namespace

std::vector<std::string_view> measure_names() {
  std::vector<std::string_view> names(kMeasures.size());
  std::ranges::transform(kMeasures, names.begin(), &Measure::name);
  return names;
}

Measures measure(const RunResult& result) {
  const Capacity capacity = result.capacity.value_or(Capacity{});
  Measures measures{{"scale", or_none(capacity.scale)},
                    {"bottleneck", or_none(capacity.bottleneck)},
                    {"fullest_limit", or_none(result.tightest.limit)},
                    {"headroom", share_text(result.tightest.headroom)},
                    {"seeds", std::to_string(result.seeds)},
                    {"unhealthy_seeds", share_text(static_cast<double>(result.unhealthy_seeds) /
                                                   static_cast<double>(result.seeds))}};
  for (const auto& [name, member] : kMaxima) measures.emplace(name, value_of(capacity.*member, capacity));
  for (const Measure& each : kMeasures) {
    if (contains(each.name, "."))
      measures.emplace(each.name, std::to_string(std::llround(result.spread(each.name).max)));
  }
  return measures;
}

bool is_value_of(std::string_view name, std::string_view text) {
  return merit_of(std::ranges::find(kMeasures, name, &Measure::name)->reading, text).has_value();
}

std::vector<Change> changes_between(const Measures& before, const Measures& now) {
  std::vector<Change> changes;
  for (const auto& [name, reading] : kMeasures) {
    Change change{name, before.at(std::string{name}), now.at(std::string{name})};
    if (change.before == change.now) continue;
    change.trend =
        trend_between(merit_of(reading, change.before).value(), merit_of(reading, change.now).value());
    changes.push_back(std::move(change));
  }
  weigh_together(changes);
  return changes;
}

Trend GatedScenario::trend() const {
  return changes.empty() ? Trend::kSame : std::ranges::max_element(changes, {}, &Change::trend)->trend;
}

std::int64_t GateResult::count(Trend trend) const {
  return std::ranges::count(scenarios, trend, &GatedScenario::trend);
}

}  // namespace cao::study
