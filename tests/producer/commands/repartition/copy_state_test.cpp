// Holds the stored progress to the format in docs/copy-protocol.md.
#include "kafka/copy/copy_state.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace keyway {
namespace {

constexpr const char* first_version = R"({"version": 1, "began_at": 1798720000000,
  "source": "orders", "source_id": "0cOIfc5lTkuvnGSkUqLXSA",
  "source_landmark": {"partition": 0, "offset": 0, "digest": ""}, "source_partitioner": "murmur2",
  "target": "orders-v2", "target_id": "", "partitioner": "hash:function=crc32",
  "final_settings": {"cleanup.policy": "compact"},
  "origin": [0, 5], "next": [40, 60], "passed": [39, 60],
  "written": {"ends": [96], "records": 94, "digest": 18446744073709551615},
  "checked": {"ends": [0], "records": 0, "digest": 0},
  "marks": [{"passed": [39, 60], "ends": [96], "records": 94}], "aborted_records": 1,
  "is_mixed": true, "late": {"count": 2, "most_ms": 3},
  "keys": {"split": 4, "ordered_by_time": 3, "only_on_former": 2, "is_estimate": false},
  "copied_at": 1798720000900, "whole_at": 1798720000000, "whole_records": 0, "finished_at": 0,
  "moved_groups": {"billing": {"passed": [0, 0], "ends": [0], "records": 0}}})";

TEST(CopyState, KeepsEveryFieldOfVersion1) {
  const copy_state state = copy_state::parse(first_version);
  EXPECT_EQ(state.next, (offset_list{40, 60}));
  EXPECT_EQ(state.written.digest, UINT64_MAX);
  EXPECT_EQ(nlohmann::json::parse(state.text()), nlohmann::json::parse(first_version));
}

TEST(CopyState, RefusesAMissingFieldAndListsThatDoNotMatch) {
  const nlohmann::json whole = nlohmann::json::parse(first_version);
  for (const auto& [name, value] : whole.items()) {
    nlohmann::json damaged = whole;
    damaged.erase(name);
    EXPECT_THROW(static_cast<void>(copy_state::parse(damaged.dump())), std::invalid_argument)
        << name;
  }
  nlohmann::json uneven = whole;
  uneven["passed"].push_back(7);
  EXPECT_THROW(static_cast<void>(copy_state::parse(uneven.dump())), std::invalid_argument);
}

}  // namespace
}  // namespace keyway
