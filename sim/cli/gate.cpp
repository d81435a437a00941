#include "report/gate.hpp"

#include <fmt/core.h>

#include <ostream>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/run_flags.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "report/formats.hpp"
#include "study/baseline.hpp"
#include "study/result_json.hpp"

namespace cao::cli {
namespace {

struct MeasuredFile {
  std::string file;
  std::string name;
  study::Measures measures;
};

std::vector<MeasuredFile> measure_files(Arguments& arguments, study::RunOptions options,
                                        const Console& console) {
  ProgressLine progress{console};
  options.progress = progress.listener();
  options.advice = false;
  std::vector<MeasuredFile> measured;
  for (const std::string& file : arguments.all("FILE")) {
    const study::RunResult result = study::run(source_from(arguments, file, policy_from(arguments)), options);
    const std::string name = study::as_utf8(result.name);
    if (const auto twin = std::ranges::find(measured, name, &MeasuredFile::name); twin != measured.end()) {
      throw InputError{
          printable(fmt::format("{}: {} is named \"{}\" too; a baseline goes by name, so give each its own",
                                file, twin->file, name))};
    }
    measured.push_back({file, name, study::measure(result)});
  }
  return measured;
}

study::GateResult judge(const std::vector<MeasuredFile>& measured, study::Baseline baseline) {
  study::GateResult result;
  std::vector<std::string> missing;
  for (const auto& [file, name, measures] : measured) {
    if (const auto entry = baseline.extract(name)) {
      result.scenarios.push_back({name, file, study::changes_between(entry.mapped(), measures)});
    } else {
      missing.push_back(printable(
          fmt::format("{}: \"{}\" is missing from the baseline; add it with --update", file, name)));
    }
  }
  if (!missing.empty()) throw InputError{join(missing, "\n")};
  for (const auto& entry : baseline) result.not_checked.push_back(entry.first);
  return result;
}

void update(const std::vector<MeasuredFile>& measured, study::Baseline baseline,
            const std::filesystem::path& path, std::ostream& out) {
  for (const MeasuredFile& each : measured) baseline[each.name] = each.measures;
  if (path.has_parent_path()) make_folder(path.parent_path());
  write_file_atomically(path, study::baseline_text(baseline));
  out << fmt::format("Wrote {} to {}, which now holds {}.\n", counted(std::ssize(measured), "scenario"),
                     printable(path.string()), baseline.size());
}

Exit gate_files(Arguments& arguments, const Console& console) {
  using report::Format;
  const study::RunOptions options = run_options_from(arguments);
  const auto format = arguments["--format"].choice<Format>(std::span{report::kFormatNames}.first(3));
  arguments.check();
  const std::filesystem::path path = arguments.all("--baseline").front();
  const bool updates = arguments.has("--update");
  study::Baseline baseline = updates ? study::salvage_baseline(path) : study::load_baseline(path);
  const std::vector<MeasuredFile> measured = measure_files(arguments, options, console);
  if (updates) {
    update(measured, std::move(baseline), path, console.out);
    return Exit::kDone;
  }
  const study::GateResult result = judge(measured, std::move(baseline));
  console.out << (format == Format::kJson       ? study::json_text(result)
                  : format == Format::kMarkdown ? report::to_markdown(result)
                                                : report::to_text(result))
              << std::flush;
  console.err << report::to_annotations(result);
  return result.passed() ? Exit::kDone : Exit::kFailed;
}

}  // namespace

Command gate_command() {
  return {"gate",
          "Fail if a scenario's capacity has fallen below its baseline",
          {{"FILE", "FILE", "Scenarios", Flag::Count::kOneOrMore},
           {"--baseline", "FILE", "The measures to hold them to", Flag::Count::kRequired},
           {"--update", "", "Write the scenarios' measures to the baseline instead"},
           {"--set", "NAME=VALUE", "Override a parameter or a dotted path in each", Flag::Count::kAny},
           {"--policy", "POLICY", "Give every fleet this policy", Flag::Count::kAny},
           {"--seeds", "N", "Run this many seeds"},
           {"--threads", "N", "Use this many cores (default: all)"},
           {"--format", "FORMAT", "text (default), json or markdown"}},
          gate_files};
}

}  // namespace cao::cli
