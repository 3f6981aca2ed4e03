
#include "commands/rehearse/order_ledger.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(OrderLedger, JudgesByFirstDelivery) {
  order_ledger ledger(8, 2);
  for (const std::uint64_t record : {4U, 0U, 2U, 1U, 3U, 1U}) ledger.deliver(record, record % 2);
  ledger.deliver(7, null_key_id);
  ledger.deliver(6, null_key_id);
  const order_audit found = ledger.audit();
  EXPECT_THAT((std::array{found.lost, found.repeated, found.out_of_order, found.keys_out_of_order}),
              ElementsAre(1, 1, 2, 1));
}

}  // namespace
}  // namespace keyway::test
