#include "cao/client/pacer.hpp"

#include <bit>

namespace cao::client {
namespace {

std::size_t take_first(Lanes& lanes) {
  const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
  lanes &= static_cast<Lanes>(lanes - 1);
  return lane;
}

}  // namespace

Lanes lanes_of(const Endpoint& endpoint, const Gaps& gaps) {
  const bool plain_write = gaps.graphql_is_write && endpoint.is_graphql();
  Lanes lanes = 0;
  const auto add = [&](Lane lane, bool applies) {
    if (applies && gaps.of(lane) > 0s) lanes |= static_cast<Lanes>(1U << static_cast<unsigned>(lane));
  };
  add(Lane::kWrite, endpoint.writes || plain_write);
  add(Lane::kContent, endpoint.is_content() && !plain_write);
  add(Lane::kSearch, endpoint.is_search());
  add(Lane::kRead, !endpoint.writes && !plain_write);
  add(Lane::kAny, true);
  return lanes;
}

Instant Pacer::reserve(Lanes& lanes, const Gaps& gaps, Instant now) {
  const std::size_t lane = take_first(lanes);
  const Instant turn = std::max(now, turns_[lane].next);
  turns_[lane].next = std::min(turn + gaps.by_lane[lane], kNever);
  return std::max(now, turn - gaps.early);
}

Instant Pacer::clear_at(Lanes lanes) const {
  Instant clear;
  while (lanes != 0) clear = std::max(clear, turns_[take_first(lanes)].clear);
  return clear;
}

void Pacer::on_start(Lanes lanes, const Gaps& gaps, Instant now) {
  if (gaps.measured != Gaps::Measured::kGate) close_from(lanes, gaps, now);
}

void Pacer::on_end(Lanes lanes, const Gaps& gaps, Instant now) {
  if (gaps.measured == Gaps::Measured::kEnd) close_from(lanes, gaps, now);
}

void Pacer::close_from(Lanes lanes, const Gaps& gaps, Instant now) {
  while (lanes != 0) {
    const std::size_t lane = take_first(lanes);
    turns_[lane].clear = now + gaps.by_lane[lane];
  }
}

}  // namespace cao::client
