#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/time.hpp"

namespace cao::live {

struct Publication {
  std::string repository;  ///< "owner/name"
  std::int64_t issue = 0;
  std::string body;
  std::string key;  ///< Empty unless the user names one.

  /// "owner/name#7"
  [[nodiscard]] std::string target() const { return repository + '#' + std::to_string(issue); }
};

/// A comment that is on disk from before it is sent until it is known to have arrived: NAME.md holds its
/// body, and NAME.json what became of it.
///
/// Its process holds a lock on NAME.md. So an entry without a lock is one to resume, and two identical
/// commands that run at once each stage their own.
class StagedWrite {
 public:
  /// Resumes an abandoned entry with the same target and body, or the same key, or else makes one. While
  /// another process holds a named key it calls `wait`, and gives up when that returns false. Throws
  /// UnreachableError if the folder cannot be written.
  static std::optional<StagedWrite> claim(const std::filesystem::path& folder, const Publication& publication,
                                          const std::function<bool()>& wait);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::filesystem::path body_file() const { return stem_ + ".md"; }
  /// Since when an earlier process may have delivered it.
  [[nodiscard]] std::optional<WallTime> maybe_sent_at() const { return maybe_sent_at_; }
  /// How long before this claim, at least, it was last sent.
  [[nodiscard]] Duration quiet_for() const { return staged_at_ - quiet_since_; }

  /// `sent` is whether this process tried the write.
  void record_failure(std::string_view reason, bool maybe_landed, bool sent) const;
  void remove() const;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  StagedWrite(const std::filesystem::path& folder, const Publication& publication, std::string key);

  static std::optional<StagedWrite> find_abandoned(const std::filesystem::path& folder,
                                                   const Publication& publication);
  [[nodiscard]] std::filesystem::path record_file() const { return stem_ + ".json"; }
  bool try_lock(bool create);
  void read_record();
  void write_body(std::string_view body) const;
  void write_record(std::string_view status, std::string_view reason, bool maybe_landed,
                    WallTime quiet_since) const;

  std::string target_;
  std::string key_;
  std::string stem_;
  File locked_{nullptr, &std::fclose};
  std::optional<WallTime> maybe_sent_at_;
  WallTime staged_at_;
  WallTime quiet_since_ = staged_at_;
};

}  // namespace cao::live
