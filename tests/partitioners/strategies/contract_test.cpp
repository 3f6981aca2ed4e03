#include "commands/check/checks.hpp"
#include "options/option_text.hpp"
#include "strategies/hash_mapping.hpp"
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

TEST(Batches, EqualSingleCallsForEveryFunctionAndMap) {
  std::vector<std::string> specs{"murmur2:pin=1*@0-5,delimiter=7", "elastic:base=1",
                                 "elastic:base=50,function=crc32"};
  for (const std::string_view function : split(hash_function_names, '|')) {
    specs.push_back("hash:function=" + std::string(function));
  }
  specs.insert(specs.end(), {"crc32:map=jump", "xxh3:map=jumpback"});
  const auto determinism =
      std::ranges::find(contract_checks(), std::string_view("determinism"), &contract_check::name);
  for (const std::string& spec : specs) {
    EXPECT_EQ(determinism->run(partitioner(spec), partition_count(12)).result, outcome::passed)
        << spec;
  }
}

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
