#include "keys/generator.hpp"

#include <algorithm>
#include <cmath>

#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {
namespace {

key_texts generated(const std::string& text) { return read_all(*open_generator(text)); }

TEST(Generator, ZipfFollowsItsLaw) {
  for (const double exponent : {0.0, 0.5, 1.0, 1.1, 2.0}) {
    const key_texts keys = generated("gen:zipf:keys=10,records=5e4,s=" + std::to_string(exponent));
    double total_weight = 0;
    for (int rank = 1; rank <= 10; ++rank) total_weight += std::pow(rank, -exponent);
    for (const int rank : {1, 2, 10}) {
      const double expected = 5e4 * std::pow(rank, -exponent) / total_weight;
      const auto seen =
          static_cast<double>(std::ranges::count(keys, "key-" + std::to_string(rank)));
      EXPECT_NEAR(seen, expected, 5 * std::sqrt(expected)) << exponent << ", rank " << rank;
    }
  }
}

TEST(Generator, DependsOnItsSeedAlone) {
  EXPECT_EQ(generated("gen:uniform:records=50"), generated("gen:uniform:records=50,seed=1"));
  EXPECT_NE(generated("gen:uniform:records=50"), generated("gen:uniform:records=50,seed=2"));
}

TEST(Generator, MakesEachKind) {
  EXPECT_THAT(generated("gen:sequence:records=4,keys=3"), ElementsAre("0", "1", "2", "0"));
  EXPECT_THAT(generated("gen:null:records=2"), ElementsAre(std::nullopt, std::nullopt));
  const key_texts uuids = generated("gen:uuid:records=5000");
  EXPECT_EQ(std::set(uuids.begin(), uuids.end()).size(), 5000);
  EXPECT_THAT(
      uuids[0].value_or(""),
      testing::MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"));
}

TEST(Generator, RefusesBadOptions) {
  const auto refusal = [](const char* text) { return error_of([&] { generated(text); }); };
  EXPECT_THAT(refusal("gen:zpif"), HasSubstr("did you mean zipf?"));
  EXPECT_THAT(refusal("gen:zipf:recrods=1"), HasSubstr("did you mean records?"));
  EXPECT_THAT(refusal("gen:zipf:records=0"), HasSubstr("from 1 to"));
  EXPECT_THAT(refusal("gen:zipf:keys=1.5"), HasSubstr("whole number"));
  EXPECT_THAT(refusal("gen:zipf:s=nan"), HasSubstr("from 0 to 10"));
}

}  // namespace
}  // namespace keyway::test
