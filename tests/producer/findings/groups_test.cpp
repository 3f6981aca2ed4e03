#include "findings/groups.hpp"

#include <algorithm>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

placement loaded_with(std::vector<std::uint64_t> records) {
  placement row;
  row.records_per_partition = std::move(records);
  return row;
}

TEST(Groups, BoundsHoldForEveryEvenDivision) {
  split_mix random(13);
  for (int round = 0; round < 40; ++round) {
    std::vector<std::uint64_t> records(1 + random.below(6));
    for (std::uint64_t& each : records) each = 1 + random.below(100);
    const placement row = loaded_with(records);
    const group_shape shape{.method = assignor::uniform, .members = 1 + random.below(5)};
    const group_outcome outcome =
        predict_group({.name = "", .shape = shape, .rate_per_consumer = {}}, row, row.count(), {});
    ownership owners = assign(shape, row.count(), row.count());
    std::set<double> shares;
    for (bool more = true; more; more = std::ranges::next_permutation(owners).found) {
      std::vector<std::uint64_t> sums(shape.members);
      for (std::size_t at = 0; at < owners.size(); ++at) sums[owners[at]] += records[at];
      shares.insert(share_of(std::ranges::max(sums), row.records()));
    }
    ASSERT_LE(outcome.least_busiest_share, *shares.begin());
    ASSERT_EQ(outcome.most_busiest_share, *shares.rbegin());
  }
}

TEST(Groups, LagGrowsByWhatEachConsumerCannotDo) {
  // At 1,000 a second the partitions get 400, 300, 200 and 100.
  const placement row = loaded_with({40, 30, 20, 10});
  const auto capacity = [&](assignor method, double rate) {
    const consumer_group group{
        .name = "", .shape = {.method = method, .members = 2}, .rate_per_consumer = rate};
    return predict_group(group, row, row.count(), traffic{.rate = 1000})
        .capacity.value_or(group_capacity());
  };
  EXPECT_THAT(capacity(assignor::range, 600), testing::FieldsAre(700, 1, 100, 4));
  EXPECT_THAT(capacity(assignor::round_robin, 600), testing::FieldsAre(600, 0, 0, 2));
  EXPECT_THAT(capacity(assignor::round_robin, 350), testing::FieldsAre(600, 2, 300, std::nullopt));
}

}  // namespace
}  // namespace keyway::test
