#include "kafka/growth/growth_terms.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(GrowthLog, AVersion1RecordOpensWhole) {
  const std::string record =
      "v=1 follows=2 phase=sealed from=2 to=3 barrier=17,0 added=500 base=2 delivery=30 drained=17 "
      "early=4 external=1 hold=900 later=kept partitioner=elastic:base=2,function=murmur2 "
      "refresh=10 request=600 sealed=950 skew=20";
  growth_history history;
  history.apply(2, "v=1 follows=-1 phase=added from=2 to=3");
  const growth_history before = history;
  history.apply(3, record);
  const growth_terms terms = growth_terms::from(history.growths().at(0));
  EXPECT_THAT(terms.state.barrier, ElementsAre(17, 0));
  EXPECT_EQ(terms.add_by(), 870);
  EXPECT_EQ(terms.seal_at(), 950);
  EXPECT_TRUE(terms.is_external);
  EXPECT_EQ(before.record_for(terms.in_phase(growth_phase::sealed)), record);
}

TEST(GrowthLog, OfTwoRecordsOnOneStateTheFirstWins) {
  growth_history history;
  history.apply(0, "v=1 follows=-1 phase=pending from=2 to=3");
  history.apply(1, "not a record");
  history.apply(2, "v=1 follows=0 phase=adding from=2 to=3");
  history.apply(3, "v=1 follows=0 phase=aborted from=2 to=3");
  EXPECT_EQ(history.growths().back().phase, growth_phase::adding);
  EXPECT_EQ(history.head(), 2);
}

TEST(GrowthLog, AReleaseOpensEarlierGrowthsToo) {
  growth_history history;
  history.apply(0, "v=1 follows=-1 phase=sealed from=1 to=2 barrier=5");
  history.apply(1, "v=1 follows=0 phase=released from=2 to=4");
  EXPECT_THAT(history.growths(),
              AllOf(testing::SizeIs(2),
                    Each(testing::Field(&growth_state::phase, growth_phase::released))));
}

TEST(GrowthLog, ADamagedRecordIsNeverPassedOver) {
  for (const char* record :
       {"v=2", "v=1 follows=-1 phase=sealed from=2 to=3 barrier=1",
        "v=1 follows=-1 phase=open from=2 to=3", "v=1 follows=-1 phase=added"}) {
    growth_history history;
    history.apply(0, record);
    EXPECT_THROW(static_cast<void>(history.growths()), std::runtime_error) << record;
  }
}

}  // namespace
}  // namespace keyway::test
