#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Loader, NamesTheNearestPartitionerOptionAndValue) {
  EXPECT_THAT(refusal_of("murmer2"), HasSubstr("did you mean murmur2?"));
  EXPECT_THAT(refusal_of("saram"), HasSubstr("did you mean sarama?"));
  EXPECT_THAT(refusal_of("elastic:bsae=3"), HasSubstr("did you mean base?"));
  EXPECT_THAT(refusal_of("hash:map=jumpbak"), HasSubstr("did you mean jumpback?"));
}

TEST(Loader, RefusesAMalformedSpec) {
  EXPECT_THAT(refusal_of(""), HasSubstr("NAME[:option=value"));
  EXPECT_THAT(refusal_of("hash:seed"), HasSubstr("is not option=value"));
  EXPECT_THAT(refusal_of("hash:seed=1,seed=2"), HasSubstr("set twice"));
  EXPECT_THAT(refusal_of("crc32:function=xxh3"), HasSubstr("set twice"));
  EXPECT_THAT(refusal_of("sticky:bytes=1e3"), HasSubstr("whole number"));
}

TEST(Loader, RefusesWhatIsNoPluginOfThisAbi) {
  EXPECT_THAT(refusal_of(test_plugin("absent")), HasSubstr("No such file"));
  EXPECT_THAT(refusal_of(test_plugin("no-entry")), HasSubstr("not a keyway partitioner"));
  EXPECT_THAT(refusal_of(test_plugin("other-abi")), HasSubstr("ABI version 99"));
  EXPECT_THAT(refusal_of(test_plugin("incomplete")), HasSubstr("incomplete"));
}

TEST(Loader, ReadsNoFieldPastAPluginsStructSize) {
  const loaded older(test_plugin("no-adapter"));
  EXPECT_FALSE(older.source.key_decides());
  EXPECT_EQ(older("four", 3), 1);
}

TEST(Loader, UsesTheStartingCountOnlyWhereNoBaseIsGiven) {
  EXPECT_EQ(partitioner("elastic", partition_count(7)).options().at("base"), "7");
  EXPECT_EQ(partitioner("elastic:base=3", partition_count(7)).options().at("base"), "3");
}

}  // namespace
}  // namespace keyway::test
