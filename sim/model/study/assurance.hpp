#pragma once

#include "model/study/horizon.hpp"
#include "model/study/undisclosed.hpp"

namespace cao::study {

/// Whether a piece of advice can be relied on.
struct Assurance {
  enum class Holds : std::uint8_t {
    kAlways,
    kSometimes,  ///< As the scenario has GitHub, but not under `fails_under`.
    kNo,
    kUnknown,  ///< It is invalid, or too much work.
  };

  Holds holds = Holds::kUnknown;
  Bottleneck cause;  ///< Of the harm, unless it always holds.
  std::vector<OtherSetting> fails_under;
  bool rests_on_few_runs = false;  ///< Too few to show rare harm, under some setting.
  bool cannot_be_refused = false;  ///< As the scenario has GitHub.
};

/// Decides whether changes leave harm rare: on seeds that it never ran, over the horizon, and under the other
/// settings. It aims well below the 1% that is promised, because a search picks what only just passes.
class Assurer {
 public:
  explicit Assurer(Experiments& experiments)
      : experiments_{&experiments}, settings_{other_settings(experiments)} {}

  /// It stops at the first setting that fails, and may say kSometimes of what would not hold at all.
  Assurance holds_always(const Flags& flags) { return judge(flags, true); }
  Assurance holds_when(const Flags& flags) { return judge(flags, false); }

 private:
  Assurance judge(const Flags& flags, bool stop_at_first);
  Assurance glance(HorizonRuns& runs);
  Assurance harmed(const Evidence& evidence);
  /// `judge` prices the evidence of `runs`. It is those runs, or ones that differ only in their blocks.
  Assurance settle(HorizonRuns& runs, HorizonRuns& judge, double allowance);
  Assurance under(const OtherSetting& setting, const Flags& flags, HorizonRuns& own, bool thoroughly);

  Experiments* experiments_;
  std::vector<OtherSetting> settings_;
};

}  // namespace cao::study
