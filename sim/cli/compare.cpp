#include "study/compare.hpp"

#include <ostream>

#include "cli/commands.hpp"
#include "cli/run_flags.hpp"
#include "report/text.hpp"
#include "study/result_json.hpp"

namespace cao::cli {
namespace {

Exit compare_rows(Arguments& arguments, const Console& console) {
  static constexpr auto kFormats = std::to_array<std::string_view>({"text", "json"});
  study::RunOptions options = run_options_from(arguments);
  const bool json = arguments["--format"].choice(kFormats) == 1;
  arguments.check();
  if (!arguments.has("--policy") && !arguments.has("--vary")) {
    throw InputError{"nothing to compare; give --policy A,B or --vary NAME=1,2,3"};
  }
  auto rows = study::plan_rows(scenario::Source::load(arguments.all("FILE").front()),
                               arguments.all("--policy"), arguments.all("--set"), arguments.all("--vary"));
  study::Comparison comparison;
  {
    ProgressLine progress{console};
    options.progress = progress.listener();
    comparison = study::compare(std::move(rows), options);
  }
  console.out << (json ? study::json_text(comparison) : report::to_text(comparison));
  return Exit::kDone;
}

}  // namespace

Command compare_command() {
  std::vector<Flag> flags = run_flags();
  flags.insert(flags.end(), {{"--policy", "A,B", "Policies to compare", Flag::Count::kAny},
                             {"--vary", "NAME=1,2,3", "Values to compare, of anything that --set takes",
                              Flag::Count::kAny}});
  return {"compare", "Run policies or parameters side by side on the same seeds", flags, compare_rows};
}

}  // namespace cao::cli
