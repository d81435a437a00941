#include "model/world/world.hpp"

#include <fmt/core.h>

#include <numeric>

#include "model/world/names.hpp"

namespace cao::world {
namespace {

/// What a thing takes beside its texts, with the indexes that lead to it and its vector's spare room.
constexpr std::int64_t kBytesOfThing = 400;
constexpr std::int64_t kBytesOfIssue = 800;
constexpr std::int64_t kBytesOfRepository = 1200;

std::string name_key(const Account& owner, std::string_view name) {
  return to_lower(owner.login).append("/").append(to_lower(name));
}

}  // namespace

World::World(std::shared_ptr<const Settings> settings, WallTime start, RandomStream chance)
    : settings_{settings ? std::move(settings) : std::make_shared<const Settings>()},
      chance_{chance},
      start_{std::chrono::floor<std::chrono::seconds>(start)},
      now_{start_} {
  for (const OwnerSettings& described : settings_->owners) {
    Account& owner = add_account(described.login, "Organization");
    owner.settings = &described;
    owner.first_made_up = made_up_repositories_ + 1;
    owner.repositories.resize(static_cast<std::size_t>(described.repositories));
    std::iota(owner.repositories.begin(), owner.repositories.end(), owner.first_made_up);
    install_on(owner);
    for (std::size_t i = 0; i < described.names.size(); ++i)
      names_[name_key(owner, described.names[i])] = owner.repositories[i];
    made_up_repositories_ += described.repositories;
    issues_each_ = std::max(issues_each_, described.stock.issues.high + described.stock.pulls.high);
    comments_each_ = std::max(comments_each_, described.stock.comments.high);
  }
  last_repository_ = made_up_repositories_;
  last_id_ = made_up_repositories_ * issues_each_ * comments_each_;
  stranger_ = viewer_ = &account("someone");
}

void World::begin(WallTime now, std::string_view login, bool is_rehearsal) {
  now_ = std::chrono::floor<std::chrono::seconds>(now);
  is_rehearsal_ = is_rehearsal;
  effect_ = {};
  is_under_way_ = false;
  if (viewer_->login == login) return;
  const auto known = logins_.find(to_lower(login));
  viewer_ = known != logins_.end() ? known->second : &add_account(login, "User");
}

void World::take_memory(std::int64_t bytes) {
  if (bytes > 0 && !is_under_way_ && bytes_ + bytes > settings_->memory_mib << 20) {
    reject(507, fmt::format("This server's world has reached its limit of {} MiB; restart it, or raise "
                            "world.memory_mib",
                            settings_->memory_mib));
  }
  bytes_ += bytes;
}

void World::will_change(std::int64_t growth) {
  // Parts are not refused, so the next write of any kind is, unless it frees memory.
  take_memory(growth == 0 ? 1 : growth);
  bytes_ -= growth == 0 ? 1 : 0;
  effect_.stored = true;
  is_under_way_ |= growth >= 0;
  if (!is_rehearsal_) return;
  bytes_ -= growth;
  throw Rehearsed{};
}

Id World::will_add(std::size_t bytes) {
  effect_.adds = true;
  will_change(kBytesOfThing + static_cast<std::int64_t>(bytes));
  return ++last_id_;
}

void World::will_remove(std::size_t bytes) { will_change(-kBytesOfThing - static_cast<std::int64_t>(bytes)); }

Id World::add_part(std::size_t bytes) {
  bytes_ += kBytesOfThing + static_cast<std::int64_t>(bytes);
  return ++last_id_;
}

Account& World::add_account(std::string_view login, std::string_view type) {
  Account& added = accounts_.emplace_back(
      Account{std::ssize(accounts_) + 1, std::string{login}, login.ends_with("[bot]") ? "Bot" : type});
  logins_[to_lower(login)] = &added;
  return added;
}

Account& World::account(std::string_view login, std::string_view type) {
  if (const auto known = logins_.find(to_lower(login)); known != logins_.end()) return *known->second;
  if (!is_login(login)) reject();
  take_memory(kBytesOfThing);
  return add_account(login, type);
}

Account& World::account(Id id) {
  if (id < 1 || id > std::ssize(accounts_)) reject();
  return accounts_[static_cast<std::size_t>(id - 1)];
}

void World::install_on(Account& owner) {
  if (owner.installation != 0) return;
  owners_.push_back(&owner);
  owner.installation = std::ssize(owners_);
}

Repository& World::place_repository(Id id, Account& owner, std::string_view name, const Stock& stock) {
  take_memory(kBytesOfRepository + kBytesOfThing * std::ssize(stock.labels));
  Repository& placed = repositories_[id];
  placed.id = id;
  placed.owner = &owner;
  placed.stock = &stock;
  placed.created_at = placed.updated_at = placed.pushed_at = now_;
  rename(placed, name);
  for (const std::string& label : stock.labels)
    placed.made_up_labels.push_back(std::make_shared<Label>(Label{++last_id_, label, "ededed"}));
  placed.labels = placed.made_up_labels;
  std::ranges::sort(placed.labels, {}, [](const LabelPtr& label) { return to_lower(label->name); });
  return placed;
}

Repository& World::add_repository(Account& owner, std::string_view name) {
  Repository& added = place_repository(last_repository_ + 1, owner, name, settings_->stock);
  owner.repositories.push_back(++last_repository_);
  install_on(owner);
  return added;
}

void World::rename(Repository& repository, std::string_view name) {
  repository.name = name;
  repository.full_name = repository.owner->login + "/" + repository.name;
  names_[name_key(*repository.owner, name)] = repository.id;
}

void World::remove(Repository& repository) {
  repository.is_deleted = true;
  std::erase(repository.owner->repositories, repository.id);
  listings_.forget(repository);
}

Repository& World::repository(Id id) {
  const auto found = repositories_.find(id);
  if (found == repositories_.end() && id >= 1 && id <= made_up_repositories_) return make_up_repository(id);
  if (found == repositories_.end() || found->second.is_deleted) reject();
  return found->second;
}

Repository* World::find_repository(Account& owner, std::string_view name) {
  const auto named = names_.find(name_key(owner, name));
  const Id id = named != names_.end() ? named->second : made_up_id(owner, name);
  if (id == 0) return nullptr;
  const auto found = repositories_.find(id);
  return found != repositories_.end() ? &found->second : &make_up_repository(id);
}

Repository& World::repository(std::string_view owner, std::string_view name) {
  if (!is_repository_name(name)) reject();
  Account& holder = account(owner, "Organization");
  Repository* found = find_repository(holder, name);
  if (found != nullptr && found->is_deleted) reject();
  return found != nullptr ? *found : add_repository(holder, name);
}

IssuePtr World::find_issue(const Repository& repository, Id number) const {
  if (const auto kept = repository.issues.find(number); kept != repository.issues.end()) return kept->second;
  const bool is_made_up = number >= 1 && number <= repository.made_up_issues + repository.made_up_pulls;
  return is_made_up ? make_up_issue(repository, number) : nullptr;
}

IssuePtr World::assume_issue(Repository& repository, Id number) {
  if (repository.issues.contains(number)) reject(410, "This issue was deleted");
  if (number < 1 || number > INT32_MAX) reject();
  take_memory(kBytesOfThing);
  auto assumed = std::make_shared<Issue>(Issue{.id = ++last_id_,
                                               .number = number,
                                               .author = stranger_,
                                               .title = fmt::format("Issue {}", number),
                                               .created_at = now_,
                                               .updated_at = now_,
                                               .is_assumed = true});
  save(repository, assumed);
  return assumed;
}

IssuePtr World::issue(Repository& repository, Id number) {
  const IssuePtr found = find_issue(repository, number);
  return found ? found : assume_issue(repository, number);
}

IssuePtr World::pull(Repository& repository, Id number) {
  IssuePtr found = issue(repository, number);
  if (found->pull) return found;
  if (!found->is_assumed) reject();
  make_up_pull(repository, *found, std::min(number, kMostPullFiles));
  save(repository, found);
  return found;
}

void World::save(Repository& repository, const IssuePtr& issue) {
  if (repository.issues.try_emplace(issue->number, issue).second)
    bytes_ += kBytesOfIssue + kBytesOfThing * std::ssize(comments_of(*issue));
  repository.last_number = std::max(repository.last_number, issue->number);
  repository.open_issues += (issue->is_open() ? 1 : 0) - (issue->filed.is_open ? 1 : 0);
  listings_.refile(repository, *issue);
  issue->filed = issue->as_filed();
}

void World::remove(Repository& repository, const Issue& issue) {
  repository.open_issues -= issue.is_open() ? 1 : 0;
  listings_.forget(repository);
  repository.issues[issue.number] = nullptr;
}

std::shared_ptr<const Ranking> World::ranking_for(const Repository& repository, const Filter& filter) {
  if (auto held = listings_.find(repository, filter)) return held;
  std::vector<Ranked> passed;
  const auto consider = [&](const IssuePtr& issue) {
    if (issue && meets(repository, *issue, filter.conditions))
      passed.push_back(rank_of(*issue, issue->filed, filter.order));
  };
  for (Id number = 1; number <= repository.made_up_issues + repository.made_up_pulls; ++number) {
    if (!repository.issues.contains(number)) consider(make_up_issue(repository, number));
  }
  for (const auto& [number, issue] : repository.issues) consider(issue);
  std::ranges::sort(passed);
  return listings_.add(repository, filter, Ranking{passed});
}

Selection World::select(const Repository& repository, const Filter& filter) {
  if (!filter.since) return {ranking_for(repository, filter), filter.ascends};
  // A poll names a new time in each round, so the time is no part of what is held.
  const auto by_update = ranking_for(repository, {filter.conditions, Order::kUpdated});
  std::vector<Ranked> recent = by_update->from({unix_seconds(*filter.since)});
  if (filter.order != Order::kUpdated) {
    for (Ranked& ranked : recent) {
      const IssuePtr issue = find_issue(repository, ranked.number);
      ranked = rank_of(*issue, issue->filed, filter.order);
    }
    std::ranges::sort(recent);
  }
  return {std::make_shared<const Ranking>(recent), filter.ascends};
}

}  // namespace cao::world
