#include "kafka/direct/token_command.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

constexpr std::int64_t token_time = 1'800'000'000'000;

TEST(TokenCommand, TakesEachUsualFormOfOutput) {
  // The last has the claims {"exp":1800000900}.
  for (const char* output :
       {"abc 1800000900000\n", "abc\r\n1800000900\r\n", "abc 2027-01-15T08:15:00Z",
        R"({"access_token": "abc", "expires_in": 900})",
        "{\n \"token\": \"abc\",\n \"expiry_ms\": 1800000900000\n}\n",
        "abc.eyJleHAiOjE4MDAwMDA5MDB9.sig\n"}) {
    const bearer_token token = parse_token(output, token_time);
    EXPECT_EQ(token.value.substr(0, token.value.find('.')), "abc") << output;
    EXPECT_EQ(token.expires_ms, token_time + 900'000) << output;
  }
  EXPECT_EQ(parse_token("abc\n", token_time).expires_ms, token_time + 300'000);
}

TEST(TokenCommand, SendsExtensionsAsTheRfcHasThem) {
  EXPECT_EQ(parse_token(R"({"token":"t","extensions":{"pool":"p-1"}})", token_time).sasl_message(),
            "n,,\001auth=Bearer t\001pool=p-1\001\001");
}

TEST(TokenCommand, RefusesOtherOutputWithoutQuotingIt) {
  for (const char* output : {"", "Error: hunter2", "hunter2 1700000000", R"({"jwt":"hunter2"})"}) {
    EXPECT_THAT(
        error_of<std::runtime_error>([&] { static_cast<void>(parse_token(output, token_time)); }),
        AllOf(HasSubstr("--token-command"), Not(HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace keyway::test
