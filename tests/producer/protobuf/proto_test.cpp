#include <gmock/gmock.h>

#include <random>

#include "decode/payload_decoder.hpp"
#include "protobuf/proto_schema.hpp"

namespace keyway::test {
namespace {

using proto_outcome = payload_decoder::outcome;

std::shared_ptr<const record_schema> proto_of(const std::string& text) {
  return proto_schema_from_text(text, [](const std::string&) { return std::nullopt; }, "");
}

// A match skips records by their bytes, and the library never sees those. So it must agree with a
// match on the JSON of what the library parsed.
TEST(Protobuf, MatchingAndPrintingAgreeOnRandomBytes) {
  const auto schema = proto_of(R"(syntax = "proto3"; message R {
      sint32 n = 1; R r = 2; repeated int32 all = 3; string s = 4; map<int32, int32> m = 5;
      oneof o { int32 a = 6; R b = 7; } })");
  // Most pieces are a tag and one byte, which is a value or a length.
  constexpr std::string_view tags = "\x08\x08\x10\x12\x12\x18\x1a\x22\x2a\x30\x3a\x43\x44\xff";
  constexpr std::string_view values("\0\1\2\2\4", 5);
  for (const field_condition& condition : std::vector<field_condition>{{"n", "1"},
                                                                       {"n", "0"},
                                                                       {"r.n", "-1"},
                                                                       {"all", "2"},
                                                                       {"s", "\x08\1"},
                                                                       {"m.*", "0"},
                                                                       {"a", "2"}}) {
    payload_format format({.file = schema, .file_framing = framing::bare, .registry = {}},
                          {condition});
    payload_format as_json({}, {condition});
    payload_decoder decoder(format);
    payload_decoder json_decoder(as_json);
    std::mt19937 draw(5);
    std::map<proto_outcome, int> seen;
    for (int round = 0; round < 20'000; ++round) {
      std::string bytes;
      for (auto left = draw() % 4; left > 0; --left)
        bytes.append({tags[draw() % tags.size()], values[draw() % values.size()]});
      std::string json;
      const proto_outcome matched = decoder.matches(bytes);
      const bool is_printed = decoder.append_decoded(json, bytes) == proto_outcome::yes;
      ASSERT_EQ(matched, is_printed ? json_decoder.matches(json) : proto_outcome::undecodable)
          << condition.path << json;
      ++seen[matched];
    }
    EXPECT_EQ(seen.size(), 3) << condition.path;
  }
}

TEST(Protobuf, ReadsGroupsAndLeavesOutWhatProto2DidNotSet) {
  payload_format format({.file = proto_of(R"(message R { optional int32 n = 1 [default = 5];
                                             repeated group G = 2 { optional int32 x = 3; } })"),
                         .file_framing = framing::bare,
                         .registry = {}},
                        {{"g.x", "7"}, {"n", "null"}});
  payload_decoder decoder(format);
  std::string json;
  EXPECT_EQ(decoder.matches("\x13\x18\x07\x14"), proto_outcome::yes);
  EXPECT_EQ(decoder.append_decoded(json, "\x13\x18\x07\x14"), proto_outcome::yes);
  EXPECT_EQ(json, R"({"g":[{"x":7}]})");
}

TEST(ProtobufSchema, RefusesWhatIsMalformedWithTheCause) {
  std::string deep;
  for (int level = 0; level < 100'000; ++level) deep += "message M {";
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"syntax = 'proto3';", "no message"},
           {"message M { optional Other o = 1; }", "M.o is not defined"},
           {"message M { optional int32 a = 1; optional int32 b = 1; }", "already been used"},
           {"edition = '2023'; message M {}", "editions"},
           {deep, "more than 64 levels"}}) {
    const std::string& own = text;
    EXPECT_THAT([&] { proto_of(own); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace keyway::test
