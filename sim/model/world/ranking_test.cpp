#include "model/world/ranking.hpp"

#include <gtest/gtest.h>

#include <set>

#include "cao/core/random.hpp"

namespace cao::world {
namespace {

void expect_same(const Ranking& ranking, const std::set<Ranked>& expected, Ranked least) {
  std::vector<Ranked> by_place(ranking.size());
  for (std::size_t place = 0; place < by_place.size(); ++place) by_place[place] = ranking[place];
  EXPECT_EQ(by_place, std::vector(expected.begin(), expected.end()));
  EXPECT_EQ(ranking.from(least), std::vector(expected.lower_bound(least), expected.end()));
}

TEST(Ranking, AgreesWithASetAsItGrowsAndEmpties) {
  std::set<Ranked> expected;
  for (Id number = 0; number < 900; number += 9) expected.insert({number / 3, number});
  Ranking ranking{std::vector(expected.begin(), expected.end())};
  RandomStream chance{1};
  for (const double share_of_inserts : {0.9, 0.0, 0.5}) {
    for (int step = 0; step < 10'000; ++step) {
      const Id number = chance.draw(CountRange{0, 900});
      const Ranked ranked{number / 3, number};
      if (chance.chance(share_of_inserts)) {
        ranking.insert(ranked);
        expected.insert(ranked);
      } else {
        ranking.erase(ranked);
        expected.erase(ranked);
      }
      if (step % 500 == 0) expect_same(ranking, expected, ranked);
    }
    EXPECT_EQ(ranking.size() == 0, share_of_inserts == 0);
  }
}

}  // namespace
}  // namespace cao::world
