#include "base/encoding.hpp"

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Encoding, WritesTheVectorsOfRfc4648) {
  EXPECT_EQ(to_base64(""), "");
  EXPECT_EQ(to_base64("f"), "Zg==");
  EXPECT_EQ(to_base64("fooba"), "Zm9vYmE=");
  EXPECT_EQ(to_base64("foobar"), "Zm9vYmFy");
  EXPECT_EQ(to_hex("foobar"), "666f6f626172");
}

TEST(Encoding, ReadsBackAnyBytes) {
  random_cases cases;
  for (int round = 0; round < 500; ++round) {
    const std::string bytes(cases.key());
    ASSERT_EQ(from_base64(to_base64(bytes)), bytes);
    ASSERT_EQ(from_hex(to_hex(bytes)), bytes);
  }
}

}  // namespace
}  // namespace keyway::test
