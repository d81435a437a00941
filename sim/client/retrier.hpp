#pragma once

#include <optional>

#include "client/policy.hpp"
#include "core/random.hpp"

namespace cao::client {

/// Decides whether, and after how long, one call tries again.
class Retrier {
 public:
  struct Retry {
    Duration wait;
    bool inner;
  };

  void count_attempt() { ++attempts_; }
  [[nodiscard]] int attempts() const { return attempts_; }
  [[nodiscard]] bool has_retried_outside() const { return outer_retries_ > 0; }

  /// Whether an outer rule matched the last failure, with or without retries left.
  [[nodiscard]] bool recognised() const { return recognised_; }

  std::optional<Retry> after(const Verdict& verdict, Method method, const Policy& policy, WallTime local_time,
                             RandomStream& jitter);

 private:
  [[nodiscard]] int next_step(const RetryRule& rule, const Backoff& backoff) const;

  int attempts_ = 0;
  int inner_retries_ = 0;
  int outer_retries_ = 0;
  bool recognised_ = false;
};

}  // namespace cao::client
