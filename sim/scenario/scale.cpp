#include "scenario/scale.hpp"

#include <algorithm>
#include <cmath>

namespace cao::scenario {
namespace {

/// Fine enough to be useful beside the written value, and coarse enough that the axis reaches well past it.
Duration step_for(Duration written) {
  if (written > 0s && written < 10s) return 10ms;
  return written > 24h ? 1min : 1s;
}

}  // namespace

std::string Scale::text_at(std::int64_t load) const {
  if (kind == Kind::kCount) return std::to_string(load);
  if (kind == Kind::kRate) return format_rate({static_cast<double>(load), unit});
  return format_duration((kHighestLoad - load) * unit);
}

double Scale::number_at(std::int64_t load) const {
  return kind == Kind::kDuration ? to_seconds((kHighestLoad - load) * unit) : static_cast<double>(load);
}

std::optional<Scale> decode_scale(const document::Field& scale, const document::Field& params) {
  std::vector<std::string_view> names;
  for (const document::Node& param : params.node().children) {
    if (params.is_map()) names.emplace_back(param.key);
  }
  const auto index = scale.choice(names);
  if (!index) return std::nullopt;
  Scale axis{std::string{names[*index]}};
  const std::string& text = params[axis.name].node().text;
  if (const auto count = parse_integer(text)) {
    axis.written = *count;
  } else if (const auto rate = parse_rate(text)) {
    axis = {axis.name, Scale::Kind::kRate, rate->per, std::llround(std::min(rate->count, 1e9))};
  } else if (const auto span = parse_duration(text)) {
    axis = {axis.name, Scale::Kind::kDuration, step_for(*span),
            Scale::kHighestLoad - *span / step_for(*span)};
  } else {
    scale.fail("this parameter must be one whole number, rate or duration for its maximum to be found");
    return std::nullopt;
  }
  axis.written = std::clamp<std::int64_t>(axis.written, 1, Scale::kHighestLoad);
  return axis;
}

}  // namespace cao::scenario
