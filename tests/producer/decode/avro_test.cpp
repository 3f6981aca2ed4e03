#include <gmock/gmock.h>

#include <random>

#include "decode/avro_schema.hpp"
#include "decode/payload_decoder.hpp"

namespace keyway::test {
namespace {

using namespace std::string_literals;
using outcome = payload_decoder::outcome;

struct decoding {
  decoding(const std::string& schema, std::vector<field_condition> conditions,
           framing kind = framing::bare)
      : format({.file = std::make_shared<avro_schema>(std::vector{schema}),
                .file_framing = kind,
                .registry = {}},
               std::move(conditions)) {}

  payload_format format;
  payload_decoder decoder{format};
};

constexpr const char* linked_list = R"({"type": "record", "name": "L", "fields": [
    {"name": "n", "type": "int"}, {"name": "next", "type": ["null", "L"]}]})";

TEST(Avro, FollowsARecursiveSchemaAndRefusesEndlessNesting) {
  decoding list(linked_list, {{"next.next.n", "3"}});
  EXPECT_EQ(list.decoder.matches("\x02\x02\x04\x02\x06\x00"s), outcome::yes);
  EXPECT_EQ(list.decoder.matches("\x06\x02\x06\x00"s), outcome::no);
  EXPECT_EQ(list.decoder.matches(std::string(1'000'000, '\x02')), outcome::undecodable);
  EXPECT_THAT(std::string(list.decoder.failure()), testing::HasSubstr("nested"));
}

// The specification's block of a negative count, which is followed by its size.
TEST(Avro, ReadsBlocksWithSizes) {
  decoding array(R"({"type": "array", "items": "long"})", {{"1", "27"}});
  std::string json;
  EXPECT_EQ(array.decoder.append_decoded(json, "\x03\x04\x06\x36\x02\x01\x00"s), outcome::yes);
  EXPECT_EQ(json, "[3,27,-1]");
  EXPECT_EQ(array.decoder.matches("\x03\x04\x06\x36\x00"s), outcome::yes);
}

TEST(Avro, ARecordThatFitsTwoFramingsFollowsTheOthersOrIsNotGuessed) {
  const std::string schema = R"({"type": "record", "name": "R", "fields": [
      {"name": "a", "type": "int"}, {"name": "b", "type": "bytes"}]})";
  // Bare, a is 0. After five bytes, a is 1.
  const std::string both = "\x00\x0a...\x02\x00"s;
  decoding unsure(schema, {{"a", "1"}}, framing::automatic);
  EXPECT_EQ(unsure.decoder.matches(both), outcome::undecodable);
  EXPECT_EQ(unsure.decoder.matches("\x02\x00"s), outcome::yes);
  EXPECT_EQ(unsure.decoder.matches(both), outcome::no);
  EXPECT_EQ(decoding(schema, {{"a", "1"}}, framing::registry).decoder.matches(both), outcome::yes);
  EXPECT_EQ(unsure.decoder.matches("\xc3\x01"
                                   "12345678\x02\x00"s),
            outcome::yes);
}

// Two walks that share only the primitives, and a third through the printed JSON.
TEST(Avro, MatchingAndPrintingAgreeOnRandomBytes) {
  const std::string schema = R"({"type": "record", "name": "R", "fields": [
      {"name": "u", "type": ["null", "boolean", {"type": "enum", "name": "E", "symbols": ["A"]}]},
      {"name": "m", "type": {"type": "map", "values": {"type": "array", "items": ["int", "R"]}}}]})";
  decoding avro(schema, {{"m.*", "1"}});
  payload_format as_json({}, {{"m.*", "1"}});
  payload_decoder json_decoder(as_json);
  std::mt19937 draw(3);
  std::map<outcome, int> seen;
  for (int round = 0; round < 100'000; ++round) {
    std::string bytes(draw() % 10, '\0');
    for (char& byte : bytes) byte = "\0\0\0\0\2\2\2\4\1\xff"[draw() % 10];
    std::string json;
    const outcome matched = avro.decoder.matches(bytes);
    const bool is_printed = avro.decoder.append_decoded(json, bytes) == outcome::yes;
    ASSERT_EQ(matched, is_printed ? json_decoder.matches(json) : outcome::undecodable) << json;
    ++seen[matched];
  }
  EXPECT_EQ(seen.size(), 3);
}

TEST(AvroSchema, TakesAScaleHoweverItIsWritten) {
  for (const std::string scale : {"2", "2.0", "\"2\""}) {
    decoding amount(R"({"type": "bytes", "logicalType": "decimal", "scale": )" + scale + '}', {});
    std::string json;
    EXPECT_EQ(amount.decoder.append_decoded(json, "\x04\xfd\x8f"), outcome::yes);
    EXPECT_EQ(json, "\"-6.25\"");
  }
}

TEST(AvroSchema, RefusesWhatIsMalformedWithTheCause) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"", "line 1"},
           {R"({"type": "record", "name": "R"})", "\"fields\" is missing"},
           {R"({"type": "array", "items": "Thing"})", "\"Thing\" is not defined"},
           {R"({"type": "fixed", "name": "F", "size": -1})", "\"size\""},
           {std::string(100'000, '['), "nested more than 256"}}) {
    const std::vector texts{text};
    EXPECT_THAT([&] { const avro_schema parsed(texts); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace keyway::test
