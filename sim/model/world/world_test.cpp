#include <gmock/gmock.h>

#include "cao/core/testing.hpp"
#include "model/world/comments.hpp"
#include "model/world/names.hpp"
#include "model/world/testing.hpp"

namespace cao::world {
namespace {

using ::testing::HasSubstr;

TEST(Files, AgreeWithAPlainMapThroughRandomEdits) {
  RandomStream chance{7};
  Files files;
  std::map<std::string, std::string> plain;
  for (int round = 0; round < 50; ++round) {
    const Files before = files;
    const auto plain_before = plain;
    for (int edit = 0; edit < 6; ++edit) {
      const std::string path = std::to_string(chance.draw(CountRange{0, 40}));
      const std::string text = std::to_string(chance.draw(CountRange{0, 2}));
      files = files.with(path, text == "0" ? nullptr : make_blob(text));
      plain[path] = text;
      if (text == "0") plain.erase(path);
    }
    std::map<std::string, std::string> patched = plain_before;
    for (const FileChange& change : before.changes_to(files)) {
      EXPECT_NE(change.before ? change.before->bytes : "", change.after ? change.after->bytes : "");
      patched.erase(change.path);
      if (change.after) patched[change.path] = change.after->bytes;
    }
    EXPECT_EQ(patched, plain);
    std::erase_if(patched, [](const auto& file) { return !file.first.starts_with('2'); });
    std::map<std::string, std::string> listed;
    files.for_each("2", [&](const std::string& path, const BlobPtr& blob) { listed[path] = blob->bytes; });
    EXPECT_EQ(listed, patched);
  }
}

TEST(Patch, HoldsTheLinesThatDiffer) {
  const Patch patch{{"f", make_blob("a\nb\nc\n"), make_blob("a\nx\ny\nc\n")}};
  EXPECT_EQ(patch.text, "@@ -2,1 +2,2 @@\n-b\n+x\n+y");
  EXPECT_EQ(Patch({"f", nullptr, make_blob("\xff")}).text, "");
}

TEST(Base64, ReadsWhatClientsSend) {
  EXPECT_EQ(from_base64("aGVs\nbG8=\n"), "hello");
  EXPECT_EQ(from_base64("aGVsbG8"), "hello");
  EXPECT_EQ(from_base64("not base64!"), std::nullopt);
}

TEST(Listings, KeptThroughWritesEqualOnesMadeAfresh) {
  World world{
      settings_of("owners: {o: {repositories: 1, issues: 40, comments: 0..2, closed: 30%, labels: [a]}}"),
      WallTime{10'000h}, RandomStream{1}};
  Repository& repository = world.repository("o", "repo-1");
  const std::vector<Filter> filters{
      {{{"is", {"open"}}}}, {{{"label", {"a"}}}, Order::kUpdated}, {{{"is", {"closed"}}}, Order::kComments}};
  RandomStream chance{2};
  for (int step = 1; step < 200; ++step) {
    for (const Filter& filter : filters) world.select(repository, filter);
    world.begin(WallTime{10'000h + 1s * step}, "bot");
    const Thread thread{&repository, world.issue(repository, chance.draw(CountRange{1, 50}))};
    if (chance.chance(0.3)) add_comment(world, thread, {.body = "more"});
    edit_issue(
        world, thread,
        {.state = chance.chance(0.5) ? "open" : "closed", .labels = {{chance.chance(0.5) ? "a" : "b"}}});
  }
  std::vector<std::vector<Ranked>> kept;
  kept.reserve(filters.size());
  for (const Filter& filter : filters) kept.push_back(world.select(repository, filter).ranking->from({}));
  world.forget_listings(repository);
  for (std::size_t i = 0; i < filters.size(); ++i)
    EXPECT_EQ(kept[i], world.select(repository, filters[i]).ranking->from({}));
  EXPECT_EQ(repository.open_issues, std::ssize(kept[0]));
}

TEST(Settings, NameEachMistake) {
  const std::string error = testing::error_from(
      [] { settings_of(R"({files: {/abs: x}, owners: {"a b": {repositories: [x, X]}, c: {isues: 1}}})"); });
  for (const char* part :
       {"is no path", "is no login", "is there twice", "issues", "give a number or a list"})
    EXPECT_THAT(error, HasSubstr(part));
}

}  // namespace
}  // namespace cao::world
