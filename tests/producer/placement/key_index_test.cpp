#include "placement/key_index.hpp"

#include <map>

#include "placement/key_bytes.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(KeyBytes, TellApartKeysThatDifferInAnyOneByte) {
  for (std::size_t size = 1; size <= 70; ++size) {
    const std::string key(size, 'k');
    ASSERT_TRUE(same_key(key_view(key), key_view(std::string(size, 'k'))));
    ASSERT_FALSE(same_key(key_view(key), key_view(key + 'k')));
    std::set hashes{table_hash(key_view(key)), table_hash(key_view(key + 'k'))};
    for (std::size_t at = 0; at < size; ++at) {
      const std::string other = std::string(key).replace(at, 1, "j");
      ASSERT_FALSE(same_key(key_view(key), key_view(other))) << size << ' ' << at;
      hashes.insert(table_hash(key_view(other)));
    }
    ASSERT_EQ(hashes.size(), size + 2);
  }
}

TEST(KeyIndex, NumbersAndCountsAsAMapDoes) {
  key_index index;
  std::map<std::string, std::pair<key_id, std::uint64_t>> expected;
  split_mix random(4);
  for (int round = 0; round < 120'000; ++round) {
    const std::string key = std::to_string(random.below(90'000)).substr(random.below(2));
    const key_id next = index.size();
    auto& [id, records] = expected.try_emplace(key, next, 0).first->second;
    key_index::lookup wanted = index.fetch_slot(key_view(key));
    if (next > 0) index.fetch_entry(wanted);
    // A wrong guess must cost only time.
    if (round % 7 == 1) wanted.guess = random.below(next);
    ASSERT_EQ(index.add(wanted, 2), id);
    records += 2;
  }
  for (const auto& [key, known] : expected) {
    ASSERT_EQ(index.find(key_view(key)), known.first);
    ASSERT_EQ(index.key(known.first).text(), key);
    ASSERT_EQ(index.records(known.first), known.second);
  }
  EXPECT_EQ(index.find(key_view("absent")), null_key_id);
  EXPECT_EQ(index.find(key_view()), null_key_id);
  EXPECT_FALSE(index.key(index.find(key_view(""))).is_null());
}

}  // namespace
}  // namespace keyway::test
