#include "commands/plan/decision.hpp"

#include <algorithm>

#include "keys/generator.hpp"
#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {
namespace {

question about(const std::string& spec, std::initializer_list<int> counts) {
  question request;
  for (const int count : counts) request.counts.emplace_back(count);
  request.sources.emplace_back(spec, request.counts.front());
  return request;
}

decision answer(const question& request, const std::string& generator) {
  return decide(request, *open_generator(generator));
}

std::pair<std::string, int> recommended_in(const decision& plan) {
  const plan_row& row = plan.rows.at(plan.recommended.value_or(recommendation()).row);
  return {row.source.spec(), row.placed.count().value()};
}

// Seeded hashes stand in for the ideal one: about half must fall on each side of its median.
TEST(Verdict, ChanceIsWhatGoodHashesReallyGive) {
  const std::vector<std::pair<const char*, int>> cases{
      {"gen:sequence:records=4000", 2},
      {"gen:sequence:records=4000", 50},
      {"gen:zipf:keys=3000,records=1e4,s=0.8", 12}};
  for (const auto& [input, count] : cases) {
    const chance_skew ideal = answer(about("xxh3", {count}), input).skew.ideal;
    const key_texts keys = read_all(*open_generator(input));
    int above_typical = 0;
    for (int seed = 0; seed < 60; ++seed) {
      const loaded hash("xxh3:seed=" + std::to_string(seed));
      placement row;
      row.records_per_partition.resize(static_cast<std::size_t>(count));
      for (const auto& key : keys)
        ++row.records_per_partition[static_cast<std::size_t>(hash(key.value_or(""), count))];
      ASSERT_LE(row.busiest_over_mean(), ideal.limit) << input;
      if (row.busiest_over_mean() > ideal.typical) ++above_typical;
    }
    // Four standard deviations are 15.
    EXPECT_NEAR(above_typical, 30, 15) << input << " at " << count;
  }
}

TEST(Verdict, TellsTheCausesApart) {
  const auto cause = [](const std::string& spec, int count, const std::string& input) {
    return answer(about(spec, {count}), input).skew.cause;
  };
  // Modulo 31, String.hashCode() is the last digit.
  EXPECT_EQ(cause("hash:function=hashcode-mask", 31, "gen:sequence:records=1e4"),
            skew_cause::poor_hash);
  EXPECT_EQ(cause("murmur2", 31, "gen:sequence:records=1e4"), skew_cause::chance);
  EXPECT_EQ(cause("murmur2", 100'000, "gen:uuid:records=2000"), skew_cause::chance);
  EXPECT_EQ(cause("murmur2", 12, "gen:zipf:records=1e4,s=1.5"), skew_cause::hot_keys);
  EXPECT_EQ(cause("sticky", 12, "gen:zipf:records=1e4,s=1.5"), skew_cause::no_keys);
}

TEST(Verdict, DoesNotBlameTheHashForKeylessRuns) {
  input_options options;
  options.blanks = blank_lines::null;
  const auto keys = list_of("a\nb\nc\n" + std::string(150, '\n'), options);
  EXPECT_EQ(decide(about("murmur2", {12}), *keys).skew.cause, skew_cause::keyless_runs);
}

TEST(Remedies, GiveTheSkewThatTheyPromise) {
  int remedies = 0;
  for (const char* input :
       {"gen:zipf:keys=50,records=2e4,s=0.7", "gen:zipf:keys=500,records=2e4,s=1.3"}) {
    const decision plan = answer(about("crc32", {12}), input);
    for (const remedy& each : plan.remedies) {
      const decision applied = answer(about(each.spec, {12}), input);
      EXPECT_NEAR(applied.skew.skew, each.skew, 0.005) << each.spec;
      EXPECT_LT(each.skew, plan.skew.skew);
      EXPECT_THAT(applied.remedies, IsEmpty());
      ++remedies;
    }
  }
  EXPECT_GE(remedies, 2);
}

TEST(Recommendation, KeepsOrderAndPrefersTheProducersAsTheyAre) {
  const std::string input = "gen:uuid:records=2e4";
  EXPECT_EQ(recommended_in(answer(about("murmur2", {12, 16}), input)),
            std::pair(std::string("elastic"), 16));
  EXPECT_EQ(recommended_in(answer(about("murmur2", {12, 16, 24}), input)),
            std::pair(std::string("murmur2"), 24));
  EXPECT_EQ(recommended_in(answer(about("crc32", {12, 16}), input)).first,
            "elastic:function=crc32");
}

TEST(Recommendation, DividesEvenlyAmongTheConsumersWithTheFewestMoves) {
  question request = about("elastic", {12, 13, 14, 15, 16, 17, 18, 21, 28});
  request.groups.push_back(
      {.name = "", .shape = {.method = assignor::range, .members = 7}, .rate_per_consumer = {}});
  EXPECT_EQ(recommended_in(answer(request, "gen:uuid:records=2e4")).second, 14);
  request.headroom = 3;
  EXPECT_EQ(recommended_in(answer(request, "gen:uuid:records=2e4")).second, 21);
}

TEST(Recommendation, CountsTheCostOfLeavingTodaysPartitioner) {
  question request = about("murmur2", {12, 24});
  request.sources.emplace_back("xxh3:map=jumpback");
  const decision plan = answer(request, "gen:uuid:records=2e4");
  EXPECT_EQ(plan.rows[3].placed.moved.value_or(relocation()).keys_between_old, 0);
  EXPECT_FALSE(plan.rows[3].can_keep_order);
  EXPECT_GT(plan.rows[3].moved_share(), 0.9);
}

TEST(Recommendation, DoesNotTrustOrderToAKeyThatHappensToStay) {
  const decision plan = answer(about("murmur2", {1, 2}), "gen:sequence:records=1");
  EXPECT_TRUE(plan.rows[1].can_keep_order);
  for (const int count : {13, 14, 15, 16, 17, 18}) {
    EXPECT_FALSE(
        answer(about("murmur2", {12, count}), "gen:sequence:records=1").rows[1].can_keep_order);
  }
}

}  // namespace
}  // namespace keyway::test
