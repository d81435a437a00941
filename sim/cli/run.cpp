#include <fmt/core.h>

#include <fstream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/run_flags.hpp"
#include "fleet/trace.hpp"
#include "report/text.hpp"
#include "study/result_json.hpp"

namespace cao::cli {
namespace {

/// The file of --trace, opened before the run so that a bad path costs no time.
class TraceFile {
 public:
  explicit TraceFile(std::string path) : path_{std::move(path)}, out_{path_, std::ios::binary} { check(); }

  fleet::Listener* listen(const scenario::Scenario& scenario) { return &writer_.emplace(scenario, out_); }

  void check() {
    if (!out_.flush()) throw UnreachableError{fmt::format("{}: cannot write the trace", printable(path_))};
  }

 private:
  std::string path_;
  std::ofstream out_;
  std::optional<fleet::TraceWriter> writer_;
};

Exit run_scenario(Arguments& arguments, const Console& console) {
  static constexpr auto kFormats = std::to_array<std::string_view>({"text", "json"});
  study::RunOptions options = run_options_from(arguments);
  const bool json = arguments["--format"].choice(kFormats) == 1;
  arguments.check();
  const scenario::Source source = source_from(arguments, policy_from(arguments));
  std::vector<std::string> command = run_command_from(arguments, policy_from(arguments));

  std::optional<TraceFile> trace;
  if (const auto path = arguments["--trace"].text()) {
    study::checked_scenario(source);
    trace.emplace(*path);
    options.listen = [&](const scenario::Scenario& scenario) { return trace->listen(scenario); };
  }
  study::RunResult result;
  try {
    ProgressLine progress{console};
    options.progress = progress.listener();
    result = study::run(source, options);
  } catch (const study::BrokenRun& broken) {
    command.insert(command.end(), broken.flags.begin(), broken.flags.end());
    throw InvariantError{
        fmt::format("{}\nReplay: {} --no-capacity", broken.what(), report::shell_words(command))};
  }
  if (trace) trace->check();
  console.out << (json ? study::json_text(result) : report::to_text(result, command));
  return result.passed() ? Exit::kDone : Exit::kFailed;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = run_flags();
  flags.insert(flags.end(), {{"--policy", "POLICY", "Give every fleet this policy: a name, a file or a map",
                              Flag::Count::kAny},
                             {"--trace", "FILE", "Write the worst seed's events as JSON Lines"}});
  return {"run", "Simulate a scenario: what breaks, when, how many fit, what to change", flags, run_scenario};
}

}  // namespace cao::cli
