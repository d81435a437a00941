#include "kernel/event_queue.hpp"

namespace cao::kernel {
namespace {

/// Insertion sort beats another level of the wheel up to about here.
constexpr std::size_t kLongestRun = 12;
/// A burst that moves through the wheel must not leave its memory behind in every slot.
constexpr std::size_t kLargestKeptSlot = 256;

}  // namespace

void EventQueue::sink_into_place(std::size_t index) {
  const Event event = run_[index];
  for (; index > run_next_ && run_[index - 1].time > event.time; --index) run_[index] = run_[index - 1];
  run_[index] = event;
}

void EventQueue::add_to_run(const Event& event) {
  if (run_next_ == run_.size()) {
    run_.clear();
    run_next_ = 0;
  }
  run_.push_back(event);
  // A run of one instant is in order however long it is.
  if (run_end_ - base_ == 1) return;
  if (run_.size() - run_next_ > kLongestRun || run_next_ > kLargestKeptSlot) {
    return_run_to_wheel();
  } else {
    sink_into_place(run_.size() - 1);
  }
}

void EventQueue::return_run_to_wheel() {
  for (std::size_t i = run_next_; i < run_.size(); ++i) add_to_wheel(run_[i]);
  run_.clear();
  run_next_ = 0;
  run_end_ = base_;
}

bool EventQueue::open_next_slot() {
  while (occupied_words_ != 0) {
    const auto word = static_cast<std::size_t>(std::countr_zero(occupied_words_));
    const std::size_t slot = word * 64 + static_cast<std::size_t>(std::countr_zero(occupied_[word]));
    occupied_[word] &= occupied_[word] - 1;
    occupied_words_ &= ~(std::uint32_t{occupied_[word] == 0} << word);

    run_.clear();
    if (run_.capacity() > kLargestKeptSlot) run_.shrink_to_fit();
    run_.swap(slots_[slot]);
    run_next_ = 0;
    const std::uint64_t width = std::uint64_t{1} << (8 * (slot / kSlotsInLevel));
    base_ = run_.front().time & ~(width - 1);
    run_end_ = base_ + width;
    if (width == 1) return true;
    if (run_.size() <= kLongestRun) {
      for (std::size_t i = 1; i < run_.size(); ++i) sink_into_place(i);
      return true;
    }
    return_run_to_wheel();
  }
  return false;
}

}  // namespace cao::kernel
