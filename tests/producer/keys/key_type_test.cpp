#include "keys/key_type.hpp"

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(KeyType, SerialisesAsKafkaDoes) {
  EXPECT_EQ(to_hex(serialize_key("258", key_type::int32)), "00000102");
  EXPECT_EQ(to_hex(serialize_key("-2", key_type::int32)), "fffffffe");
  EXPECT_EQ(to_hex(serialize_key("-9223372036854775808", key_type::int64)), "8000000000000000");
  EXPECT_EQ(serialize_key("354AFE16-939a-4ea8-8e17-8bb0840b6886", key_type::uuid),
            "354afe16-939a-4ea8-8e17-8bb0840b6886");
  EXPECT_EQ(serialize_key("0x4B61", key_type::hex), "Ka");
}

// RFC 4648's vectors.
TEST(KeyType, DecodesBase64WithOrWithoutPadding) {
  EXPECT_EQ(serialize_key("Zg==", key_type::base64), "f");
  EXPECT_EQ(serialize_key("Zm8=", key_type::base64), "fo");
  EXPECT_EQ(serialize_key("Zm9vYg", key_type::base64), "foob");
  EXPECT_EQ(serialize_key("Zm9vYmFy", key_type::base64), "foobar");
  EXPECT_EQ(serialize_key("-_8=", key_type::base64), "\xfb\xff");
}

TEST(KeyType, RefusesWhatDoesNotFit) {
  const std::vector<std::pair<const char*, key_type>> cases{
      {"2147483648", key_type::int32}, {"1.0", key_type::int64},     {" 1", key_type::int64},
      {"", key_type::int32},           {"354afe16", key_type::uuid}, {"abc", key_type::hex},
      {"zz", key_type::hex},           {"a", key_type::base64},      {"a=bc", key_type::base64}};
  for (const auto& each : cases) {
    EXPECT_THAT(error_of([&] { static_cast<void>(serialize_key(each.first, each.second)); }),
                HasSubstr("--key-type"))
        << each.first;
  }
}

}  // namespace
}  // namespace keyway::test
