#include "study/baseline.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "document/field.hpp"
#include "document/parse.hpp"
#include "study/result_json.hpp"

namespace cao::study {
namespace {

constexpr std::string_view kBaselineKind = "cao-sim baseline";
constexpr int kBaselineVersion = 1;
constexpr int kGateVersion = 1;

Measures decode_measures(const document::Field& field) {
  const std::vector<std::string_view> names = measure_names();
  Measures measures;
  if (!field.has_keys(names)) {
    field.fail("has no measures");
    return measures;
  }
  for (const std::string_view name : names) {
    const auto text = field[name].required("a baseline has every measure").text();
    if (text && !is_value_of(name, *text)) field[name].fail("not a value of this measure");
    measures.emplace(name, text.value_or(""));
  }
  return measures;
}

Baseline decode_baseline(const document::Node& tree) {
  document::Problems problems;
  const document::Field root{tree, problems};
  if (!root.is_map() || !root["kind"].is(kBaselineKind)) root.fail("this is not a baseline");
  problems.throw_if_any();
  root.check_version(kBaselineVersion);
  problems.throw_if_any();
  root.has_keys({"kind", "version", "scenarios"});
  root["version"].required("a baseline has one");
  Baseline baseline;
  for (const document::Field& entry : root["scenarios"].required("a baseline lists them").entries())
    baseline[entry.key()] = decode_measures(entry);
  problems.throw_if_any();
  return baseline;
}

Json measure_json(const std::string& text) {
  const auto count = parse_exactly<std::int64_t>(text);
  return count && std::to_string(*count) == text ? Json(*count) : Json(text);
}

}  // namespace

Baseline load_baseline(const std::filesystem::path& file) {
  try {
    return decode_baseline(document::load(file));
  } catch (const InputError& error) {
    throw InputError{fmt::format(
        "{}\nThe baseline cannot be used. Restore it, or write it anew with --update.", error.what())};
  }
}

Baseline salvage_baseline(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::exists(file, error)) return {};
  try {
    return decode_baseline(document::load(file));
  } catch (const InputError&) {
    const std::string text = read_file(file, document::kMaxJsonBytes);
    if (trim(text).empty() || contains(text, kBaselineKind)) return {};
    throw InputError{fmt::format("{}: this is not a baseline; name another file, or delete this one first",
                                 printable(file.string()))};
  }
}

std::string baseline_text(const Baseline& baseline) {
  Json scenarios = Json::object();
  for (const auto& [name, measures] : baseline) {
    Json& entry = scenarios[name];
    for (const std::string_view key : measure_names()) entry[key] = measure_json(measures.find(key)->second);
  }
  return dumped(
      {{"kind", kBaselineKind}, {"version", kBaselineVersion}, {"scenarios", std::move(scenarios)}});
}

std::string json_text(const GateResult& result) {
  const auto name_of = [](Trend trend) { return kTrendNames.at(static_cast<std::size_t>(trend)); };
  Json scenarios = Json::array();
  for (const GatedScenario& scenario : result.scenarios) {
    Json changes = Json::array();
    for (const Change& change : scenario.changes) {
      changes.push_back({{"measure", change.measure},
                         {"baseline", measure_json(change.before)},
                         {"now", measure_json(change.now)},
                         {"trend", name_of(change.trend)}});
    }
    scenarios.push_back({{"name", scenario.name},
                         {"file", scenario.file},
                         {"trend", name_of(scenario.trend())},
                         {"changes", std::move(changes)}});
  }
  return dumped({{"version", kGateVersion},
                 {"passed", result.passed()},
                 {"scenarios", std::move(scenarios)},
                 {"not_checked", result.not_checked}});
}

}  // namespace cao::study
