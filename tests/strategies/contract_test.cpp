#include "contract/checks.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

std::vector<std::string> failed_checks(const std::string& spec) {
  const partitioner subject(spec, partition_count(12));
  std::vector<std::string> failed;
  for (const contract_check& check : contract_checks()) {
    if (check.run(subject, partition_count(12)).result == outcome::failed)
      failed.emplace_back(check.name);
  }
  return failed;
}

class Contract : public testing::TestWithParam<const char*> {};

TEST_P(Contract, IsKeptWithAnEvenSpread) {
  const partitioner subject(GetParam(), partition_count(12));
  for (const contract_check& check : contract_checks()) {
    const finding found = check.run(subject, partition_count(12));
    EXPECT_NE(found.result, outcome::failed) << check.name << ": " << found.detail;
    if (std::string_view(check.name) == "balance") {
      EXPECT_EQ(found.result, outcome::passed) << found.detail;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, Contract,
                         testing::Values("murmur2", "round-robin", "sticky", "hash", "elastic",
                                         "librdkafka:map=jumpback,spread=1234*@0"));

TEST(ContractChecks, CatchEachKindOfFault) {
  const auto with = [](const char* fault) {
    return failed_checks(test_plugin("faulty") + ":fault=" + fault);
  };
  EXPECT_THAT(with("none"), IsEmpty());
  EXPECT_THAT(with("out-of-range"), ElementsAre("range", "threads"));
  EXPECT_THAT(with("empty-key"), ElementsAre("range", "empty keys"));
  EXPECT_THAT(with("silent"), ElementsAre("range", "null keys", "empty keys", "threads"));
  EXPECT_THAT(with("false-claim"), ElementsAre("determinism", "threads"));
  EXPECT_THAT(with("follows-leaders"), ElementsAre("determinism"));
  EXPECT_THAT(with("per-thread"), ElementsAre("threads"));
}

}  // namespace
}  // namespace keyway::test
