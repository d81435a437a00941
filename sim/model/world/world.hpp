#pragma once

#include <deque>
#include <unordered_map>

#include "cao/core/random.hpp"
#include "model/world/listings.hpp"
#include "model/world/rejection.hpp"

namespace cao::world {

/// The issues that pass a filter, in its order. It holds until the next write.
struct Selection {
  std::shared_ptr<const Ranking> ranking;
  bool ascends = false;

  [[nodiscard]] std::int64_t size() const { return std::ssize(*ranking); }
  [[nodiscard]] Ranked operator[](std::int64_t index) const {
    return (*ranking)[static_cast<std::size_t>(ascends ? index : size() - 1 - index)];
  }
};

/// What a request has done to the world.
struct Effect {
  bool stored = false;
  bool adds = false;  ///< It made something new, so that another try would leave a second copy.
};

/// Thrown in a rehearsal, in place of the first change.
struct Rehearsed {};

/// What real clients read and write: its accounts, repositories and issues, and the memory that they take.
/// Whatever the settings describe is made up from the seed each time that it is read, until someone writes to
/// it. The rules for writing are in the headers beside this one.
///
/// Call begin() for each request. A rule checks its input, then calls will_add(), will_change() or
/// will_remove(), and only then changes anything.
class World {
 public:
  /// Null settings give an empty one.
  World(std::shared_ptr<const Settings> settings, WallTime start, RandomStream chance);

  /// A rehearsal finds whether a write would be taken, without making it.
  void begin(WallTime now, std::string_view login, bool is_rehearsal = false);
  [[nodiscard]] WallTime now() const { return now_; }
  [[nodiscard]] WallTime start() const { return start_; }
  [[nodiscard]] Account& viewer() const { return *viewer_; }
  [[nodiscard]] Effect effect() const { return effect_; }

  /// Gives the new thing's id. `bytes` is the size of its texts.
  Id will_add(std::size_t bytes);
  void will_change(std::int64_t growth = 0);
  void will_remove(std::size_t bytes);
  /// For memory that no write asks for. It rejects growth past the cap, and takes a negative number back.
  void take_memory(std::int64_t bytes);
  /// As take_memory(), but it is never refused.
  void hold_memory(std::int64_t bytes) { bytes_ += bytes; }
  /// For a part of a write that has begun, which is not turned down halfway.
  Id add_part(std::size_t bytes = 0);

  /// These come into being when first named. They reject a name that cannot be one, or that was deleted.
  Account& account(std::string_view login, std::string_view type = "User");
  Repository& repository(std::string_view owner, std::string_view name);
  IssuePtr issue(Repository& repository, Id number);
  IssuePtr pull(Repository& repository, Id number);

  /// These reject what is not there.
  Account& account(Id id);
  Repository& repository(Id id);

  /// Null if it is not there.
  [[nodiscard]] Repository* find_repository(Account& owner, std::string_view name);
  [[nodiscard]] IssuePtr find_issue(const Repository& repository, Id number) const;
  /// The number of the issue that a comment or a review would be on; 0 if there is none.
  [[nodiscard]] Id number_holding(const Repository& repository, Id comment) const;
  std::vector<Comment>& comments_of(Issue& issue) const;
  [[nodiscard]] const std::deque<Account>& accounts() const { return accounts_; }
  /// In the order of their installations.
  [[nodiscard]] const std::vector<Account*>& owners() const { return owners_; }
  Selection select(const Repository& repository, const Filter& filter);

  Repository& add_repository(Account& owner, std::string_view name);
  /// The old name still leads to it.
  void rename(Repository& repository, std::string_view name);
  void remove(Repository& repository);
  /// Keeps an issue that is new or has changed.
  void save(Repository& repository, const IssuePtr& issue);
  void remove(Repository& repository, const Issue& issue);
  /// After a change to something that filters look at, other than one issue.
  void forget_listings(const Repository& repository) { listings_.forget(repository); }

 private:
  Account& add_account(std::string_view login, std::string_view type);
  void install_on(Account& owner);
  Repository& place_repository(Id id, Account& owner, std::string_view name, const Stock& stock);
  IssuePtr assume_issue(Repository& repository, Id number);
  std::shared_ptr<const Ranking> ranking_for(const Repository& repository, const Filter& filter);

  // In made_up.cpp.
  Repository& make_up_repository(Id id);
  [[nodiscard]] static Id made_up_id(const Account& owner, std::string_view name);
  [[nodiscard]] IssuePtr make_up_issue(const Repository& repository, Id number) const;
  static void make_up_pull(const Repository& repository, Issue& issue, std::int64_t files);

  std::shared_ptr<const Settings> settings_;
  RandomStream chance_;
  WallTime start_, now_;
  Account* viewer_ = nullptr;
  const Account* stranger_ = nullptr;  // The author of all that is made up.
  bool is_rehearsal_ = false;
  bool is_under_way_ = false;  // The cap does not stop a request that has begun to write.
  Effect effect_;

  std::deque<Account> accounts_;  // By id, from 1.
  ByName<Account*> logins_;       // In lower case, as are the names.
  std::vector<Account*> owners_;
  std::unordered_map<Id, Repository> repositories_;
  std::unordered_map<std::string, Id> names_;
  Listings listings_;

  // A made-up thing's id follows from its place: each repository and issue has room for the most there can
  // be.
  Id made_up_repositories_ = 0, issues_each_ = 0, comments_each_ = 1;
  Id last_repository_ = 0, last_id_ = 0;
  std::int64_t bytes_ = 0;
};

/// How much longer `text` would be as `replacement`.
inline std::int64_t growth_of(const std::string& text, const std::optional<std::string>& replacement) {
  return replacement ? std::ssize(*replacement) - std::ssize(text) : 0;
}

/// In a list that is in order of id. Null if it is not there.
template <typename Thing>
Thing* find_by_id(std::vector<Thing>& things, Id id) {
  const auto found = std::ranges::lower_bound(things, id, {}, &Thing::id);
  return found != things.end() && found->id == id ? &*found : nullptr;
}

/// Rejects a null pointer as not found.
template <typename Pointer>
auto& existing(const Pointer& thing) {
  if (!thing) reject();
  return *thing;
}

}  // namespace cao::world
