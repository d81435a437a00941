#include "fleet/walker.hpp"

#include "fleet/share.hpp"

namespace cao::fleet {

using scenario::Step;

void Walker::start(const Step& repeat, RandomStream chance) {
  frame_ = {&repeat};
  chance_ = chance;
  current_ = nullptr;
}

Walker::Next Walker::next(Instant now, bool has_runner) {
  while (true) {
    if (current_ != nullptr) {
      if (const auto next = go_on_with_current(now)) return *next;
    }
    if (frame_.repeat == nullptr) return {Next::Kind::kEnd};
    const Step& repeat = *frame_.repeat;
    if (frame_.next_step == repeat.steps.size()) {
      frame_.next_step = 0;
      if (frame_.rounds_after-- == 0) leave_repeat();
      if (repeat.separate) return {Next::Kind::kLeaveProcess};
      continue;
    }
    const Step& step = repeat.steps[frame_.next_step];
    const bool runs_here = step.kind != Step::Kind::kRepeat || (step.parallel > 1 && !step.separate);
    if (runs_here && !has_runner) return {Next::Kind::kNeedRunner};
    if (step.separate && has_runner) return {Next::Kind::kLeaveProcess};
    ++frame_.next_step;
    if (const auto next = enter(step, now)) return *next;
  }
}

void Walker::leave_repeat() {
  const std::unique_ptr<Frame> outer = std::move(frame_.outer);
  frame_ = outer ? std::move(*outer) : Frame{};
}

std::optional<Walker::Next> Walker::go_on_with_current(Instant now) {
  if (done_ == times_) {
    current_ = nullptr;
    // A spread step fills its whole time, so that the next round keeps the spacing.
    if (began_ + over_ <= now) return std::nullopt;
    return Next{.kind = Next::Kind::kWaitUntil, .until = began_ + over_};
  }
  const Instant due = began_ + share_of(over_, done_, times_);
  if (due > now) return Next{.kind = Next::Kind::kWaitUntil, .until = due};
  return Next{Next::Kind::kRequest, current_, done_++};
}

std::optional<Walker::Next> Walker::enter(const Step& step, Instant now) {
  if (step.kind == Step::Kind::kWork) {
    const Duration work = chance_.draw(step.work);
    if (work == 0s) return std::nullopt;
    return Next{.kind = Next::Kind::kWaitUntil, .until = now + work};
  }
  const auto times = static_cast<std::int32_t>(chance_.draw(step.times));
  if (step.kind == Step::Kind::kRepeat && step.parallel == 1) {
    if (times > 0) frame_ = {&step, 0, times - 1, std::make_unique<Frame>(std::move(frame_))};
    return std::nullopt;
  }
  current_ = &step;
  times_ = times;
  done_ = 0;
  began_ = now;
  over_ = chance_.draw(step.request.over);
  if (step.kind == Step::Kind::kRequest || times == 0) return std::nullopt;
  return Next{Next::Kind::kFork, &step, std::min<std::int64_t>(times, step.parallel)};
}

bool Walker::take_round(Walker& lane) {
  if (done_ == times_) return false;
  ++done_;
  // Rounds are taken in order, whichever lane is free, so each gets the same draws under every policy.
  lane.start(*current_, RandomStream{chance_.next()});
  return true;
}

// Counts that were never drawn are drawn now, once for all the rounds that remain.
double Walker::writes_in_round(const Step& repeat, std::size_t from) {
  double writes = 0;
  for (std::size_t i = from; i < repeat.steps.size(); ++i) {
    const Step& step = repeat.steps[i];
    const double each = writes_in(step);
    if (each > 0) writes += each * static_cast<double>(chance_.draw(step.times));
  }
  return writes;
}

/// In one use or round.
double Walker::writes_in(const Step& step) {
  if (step.kind == Step::Kind::kRepeat) return writes_in_round(step, 0);
  return step.kind == Step::Kind::kRequest && step.request.writes() ? 1 : 0;
}

std::int64_t Walker::writes_ahead() {
  // A loop that was meant to run until its timeout can have more than any sum should hold.
  constexpr double kMostCounted = 1e10;
  double writes = current_ != nullptr ? writes_in(*current_) * (times_ - done_) : 0;
  for (const Frame* frame = &frame_; frame != nullptr && frame->repeat != nullptr;
       frame = frame->outer.get()) {
    writes += writes_in_round(*frame->repeat, frame->next_step);
    if (frame->rounds_after > 0) writes += writes_in(*frame->repeat) * frame->rounds_after;
  }
  return static_cast<std::int64_t>(std::min(writes, kMostCounted));
}

}  // namespace cao::fleet
