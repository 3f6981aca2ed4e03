#include "commands/rehearse/rehearsal_ledger.hpp"

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

// Two records with the key "a" are sent to 2 partitions, and again to 3.
class RehearsalLedger : public testing::Test {
 protected:
  RehearsalLedger() {
    for (std::uint64_t number = 0; number < 4; ++number) ledger.note_acknowledged(number);
  }

  void read(std::initializer_list<std::uint64_t> numbers, int partition,
            const std::optional<std::string>& key = "a") {
    std::string value(record_stamp::size, ' ');
    for (const std::uint64_t number : numbers) {
      record_stamp{number, id}.write_to(value);
      ledger.note_read({.source = {"topic", partition}, .key = key, .value = value, .headers = {}});
    }
  }

  // Lost, duplicated, reordered, foreign and split.
  [[nodiscard]] std::vector<std::uint64_t> faults() const {
    const delivery_audit audit = ledger.audit(true);
    return {audit.lost, audit.duplicated, audit.reordered, audit.foreign, audit.split_keys};
  }

  key_index keys;
  key_id id = keys.add(key_view("a"), 2);
  rehearsal_ledger ledger{keys, 2, partition_count(2), partition_count(3)};
};

TEST_F(RehearsalLedger, PassesAKeyThatMovesWithTheGrowth) {
  read({2, 3}, 2);
  read({0, 1}, 1);
  EXPECT_TRUE(ledger.audit(true).passed());
}

TEST_F(RehearsalLedger, FindsALostRecord) {
  read({0, 1, 3}, 1);
  EXPECT_THAT(faults(), ElementsAre(1, 0, 0, 0, 0));
  EXPECT_FALSE(ledger.audit(true).passed());
}

TEST_F(RehearsalLedger, FindsADuplicate) {
  read({0, 1, 1, 2, 3}, 1);
  EXPECT_THAT(faults(), ElementsAre(0, 1, 0, 0, 0));
}

TEST_F(RehearsalLedger, FindsASwap) {
  read({1, 0, 2, 3}, 1);
  EXPECT_THAT(faults(), ElementsAre(0, 0, 1, 0, 0));
}

TEST_F(RehearsalLedger, FindsRecordsThatWereNotSent) {
  read({0, 1, 2, 3, 4}, 1);
  read({0}, 1, "b");
  read({0}, 1, std::nullopt);
  EXPECT_THAT(faults(), ElementsAre(0, 0, 0, 3, 0));
}

TEST_F(RehearsalLedger, FindsAKeyOnTwoPartitionsAtOneCount) {
  read({0, 2, 3}, 0);
  read({1}, 1);
  EXPECT_THAT(faults(), ElementsAre(0, 0, 0, 0, 1));
  EXPECT_TRUE(ledger.audit(false).passed());
}

}  // namespace
}  // namespace keyway::test
