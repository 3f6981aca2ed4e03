// Checks the merge, the order of split keys and the marks on made-up topics.
#include <gtest/gtest.h>

#include <random>

#include "kafka/copy/group_move.hpp"
#include "kafka/copy/key_order.hpp"
#include "kafka/copy/parcel.hpp"
#include "kafka/direct/batch_reader.hpp"

namespace keyway {
namespace {

struct made_record {
  std::int64_t offset;
  std::int64_t timestamp;
  std::string key;
  std::string value;
};
using made_topic = std::vector<std::vector<made_record>>;

// Every key is on every partition. Offsets have gaps, and timestamps are off by up to `jitter`.
made_topic mixed_topic(unsigned seed, std::int64_t jitter) {
  std::mt19937_64 random(seed);
  made_topic topic(1 + (random() % 5));
  for (std::int64_t number = 0; number < 3000; ++number) {
    std::vector<made_record>& own = topic[random() % topic.size()];
    const auto drawn = [&](std::int64_t limit) {
      return static_cast<std::int64_t>(random() >> 1U) % limit;
    };
    own.push_back({.offset = (own.empty() ? 0 : own.back().offset) + 1 + drawn(3),
                   .timestamp = number + drawn(jitter + 1),
                   .key = std::to_string(drawn(40)),
                   .value = std::to_string(number)});
  }
  return topic;
}

offset_list ends_of(const made_topic& topic) {
  offset_list ends;
  for (const auto& own : topic) ends.push_back(own.back().offset + 2);
  return ends;
}

source_merge merge_of(const made_topic& topic, const offset_list& from) {
  const auto fetch = [&topic](std::int32_t partition, std::int64_t offset,
                              const record_sink& sink) {
    const std::vector<made_record>& own = topic[static_cast<std::size_t>(partition)];
    std::vector<record_view> run;
    auto next = std::ranges::lower_bound(own, offset, {}, &made_record::offset);
    for (; next != own.end() && run.size() < 100; ++next)
      run.push_back({next->offset, next->timestamp, next->key, next->value, {"\0", 1}});
    sink(run, next == own.end() ? INT32_MAX : next->offset);
  };
  return {fetch, from, ends_of(topic)};
}

TEST(SourceMerge, GivesEachRecordOnceAndInOrderWhenItRestartsAfterEveryStretch) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const made_topic topic = mixed_topic(seed, 500);
    std::vector<std::size_t> taken(topic.size());
    for (offset_list next(topic.size()); next != ends_of(topic);) {
      const stretch each = merge_of(topic, next).next(2000);
      for (const held_record& record : each.records) {
        const auto partition = static_cast<std::size_t>(record.partition);
        const made_record& expected = topic[partition].at(taken[partition]++);
        ASSERT_EQ(record.offset, expected.offset);
        ASSERT_EQ(record.key().text(), expected.key);
      }
      next = each.to;
    }
    for (std::size_t at = 0; at < topic.size(); ++at) EXPECT_EQ(taken[at], topic[at].size());
  }
}

TEST(SourceMerge, ARecordFromTheFutureDoesNotHoldUpItsPartition) {
  made_topic topic(2);
  for (std::int64_t number = 0; number < 20'000; ++number)
    topic[static_cast<std::size_t>(number % 2)].push_back({number / 2, number, "", ""});
  topic[0][10].timestamp = INT64_MAX;
  const stretch first = merge_of(topic, {0, 0}).next(9000);
  EXPECT_NEAR(static_cast<double>(first.to[0]), static_cast<double>(first.to[1]), 10);
}

TEST(KeyOrder, TheLedgerFindsJustTheRecordsThatCameLate) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const made_topic topic = mixed_topic(seed, 200);
    const key_homes homes(partitioner("murmur2"), partition_count(static_cast<int>(topic.size())));
    for (const bool is_sorted : {false, true}) {
      stretch all = merge_of(topic, offset_list(topic.size())).next(SIZE_MAX);
      if (is_sorted) order_split_keys(all.records, homes);
      key_ledger ledger(homes);
      std::map<std::pair<std::string_view, std::int32_t>, std::int64_t> last_offsets;
      int late = 0;
      for (const held_record& record : all.records) {
        late += ledger.note(record, 0) > 0 ? 1 : 0;
        ASSERT_LT(
            std::exchange(last_offsets[{record.key().text(), record.partition}], record.offset),
            record.offset);
      }
      EXPECT_EQ(late > 0, !is_sorted && topic.size() > 1);
      EXPECT_EQ(ledger.counts().split, topic.size() > 1 ? 40 : 0);
    }
  }
}

TEST(KeyOrder, AFullLedgerEstimates) {
  const key_homes homes(std::nullopt, partition_count(2));
  key_ledger ledger(homes, 2000);
  for (std::int32_t number = 0; number < 30'000; ++number) {
    const std::string key = std::to_string(number % 20'000);
    ledger.note({number, number, key, number / 20'000, static_cast<std::int32_t>(key.size())}, 0);
  }
  // It follows one key in 16, so the standard error is 400.
  EXPECT_TRUE(ledger.counts().is_estimate);
  EXPECT_NEAR(static_cast<double>(ledger.counts().split), 10'000, 1600);
}

TEST(Parcel, NoMarkThatAGroupHasPassedHidesAnUnreadRecord) {
  const partitioner murmur2("murmur2");
  const copy_router router(murmur2, partition_count(3));
  for (unsigned seed = 0; seed < 5; ++seed) {
    const made_topic topic = mixed_topic(seed, 200);
    stretch all = merge_of(topic, offset_list(topic.size())).next(SIZE_MAX);
    order_split_keys(all.records, {murmur2, partition_count(static_cast<int>(topic.size()))});
    parcel packed =
        pack(all, router, {.batch_bytes = 4000, .codec = seed, .records_between_marks = 50});
    std::vector<std::vector<std::string>> values(3);
    for (std::size_t at = 0; at < values.size(); ++at) {
      for (record_batch& batch : packed.batches[at]) {
        batch.stamp({}, 0);
        batch_reader().read(batch.bytes(), 0, {}, [&](auto records, std::int64_t) {
          for (const record_view& record : records)
            values[at].emplace_back(record.value.value_or(""));
          return true;
        });
      }
    }
    ASSERT_EQ(packed.marks.size(), 60);
    for (const copy_mark& mark : packed.marks) {
      ASSERT_TRUE(has_passed(mark.passed, mark));
      std::set<std::string> after;
      for (std::size_t at = 0; at < values.size(); ++at)
        after.insert(values[at].begin() + mark.ends[at], values[at].end());
      EXPECT_EQ(after.size(), 3000 - mark.records);
      for (std::size_t at = 0; at < topic.size(); ++at) {
        for (const made_record& record : topic[at])
          ASSERT_TRUE(record.offset < mark.passed[at] || after.contains(record.value));
      }
    }
  }
}

}  // namespace
}  // namespace keyway
