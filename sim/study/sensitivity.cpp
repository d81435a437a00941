#include "study/sensitivity.hpp"

namespace cao::study {
namespace {

/// About the range of the long blocks that users have reported.
constexpr std::string_view kLongBlock = "8m..40m";

std::vector<Variant> other_blocks(const github::Settings& github) {
  const Flags long_blocks = set_flag("github.block", kLongBlock);
  std::vector<Variant> variants;
  if (github.block) variants.push_back({"no block after a refusal", set_flag("github.block", "none")});
  if (github.block.value_or(DurationRange{}).high < 40min)
    variants.push_back({"blocks of 8 to 40 minutes", long_blocks});
  Flags flipped = github.block ? Flags{} : long_blocks;
  flipped.insert(flipped.end(),
                 {"--set", github.block && github.block_extends ? "github.block_extends=false"
                                                                : "github.block_extends=true"});
  variants.push_back({github.block && github.block_extends ? "blocks that retries do not restart"
                                                           : "blocks that each retry restarts",
                      flipped});
  return variants;
}

}  // namespace

std::vector<Variant> try_other_settings(Laboratory& laboratory, const RunResult& result) {
  const github::Settings& github = laboratory.scenario().github;
  const bool fixed = github.fixed_secondary_windows;
  const bool refused = result.spread("requests.refused").max > 0;
  std::vector<Variant> tried;
  const auto attempt = [&](Variant variant, bool can_differ) {
    laboratory.begin("other settings");
    const Passes passes =
        can_differ ? laboratory.passes(variant.flags, fleet::Options::Stop::kAtHarm) : Passes::kUnknown;
    if (can_differ && passes == Passes::kUnknown) return;
    variant.healthy = can_differ ? passes == Passes::kYes : result.healthy();
    tried.push_back(std::move(variant));
  };
  // What fits sliding windows fits fixed ones, and a block needs a refusal to start it.
  attempt({fixed ? "sliding windows" : "fixed windows",
           set_flag("github.secondary_windows", fixed ? "sliding" : "fixed")},
          fixed || refused);
  for (Variant& variant : other_blocks(github)) attempt(std::move(variant), refused);
  return tried;
}

}  // namespace cao::study
