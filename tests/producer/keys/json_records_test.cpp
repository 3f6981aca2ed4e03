#include "producer/keys/forms.hpp"

namespace keyway::test {
namespace {

std::string as_json(const std::optional<std::string>& key) {
  if (!key) return "null";
  std::string text = "\"";
  for (const char byte : *key) {
    if (byte == '"' || byte == '\\') text += '\\';
    text += byte >= 0 && byte < ' ' ? "\\u00" + to_hex({&byte, 1}) : std::string(1, byte);
  }
  return text + '"';
}

// A value with members named "key" below the top, which must not be taken for the key.
std::string random_json(split_mix& random, const std::string& gap) {
  switch (random.below(6)) {
    case 0:
      return "[" + gap + random_json(random, gap) + "," + random_json(random, gap) + gap + "]";
    case 1:
      return "{" + gap + "\"key\":" + random_json(random, gap) + gap + "}";
    case 2:
      return random.below(2) == 0 ? "-12.5e+3" : "{}";
    default:
      return as_json(awkward_key(random));
  }
}

TEST(JsonRecords, ReadsRandomKeysInEachLayoutAcrossChunks) {
  split_mix random(12);
  for (const bool is_array : {false, true}) {
    for (const std::string gap : {"", "\r\n  "}) {
      key_texts keys;
      std::string text = is_array ? "[" : "";
      while (text.size() < several_chunks) {
        if (!keys.empty()) text += is_array ? "," + gap : "\n";
        keys.push_back(awkward_key(random));
        text.append("{").append(gap).append("\"a\":").append(random_json(random, gap));
        text.append(",\"key\": ").append(as_json(keys.back())).append(",").append(gap);
        text.append("\"z\":").append(random_json(random, gap)).append(gap).append("}");
      }
      ASSERT_TRUE(keys_in(is_array ? text + "]" : text) == keys) << is_array << gap;
    }
  }
}

TEST(JsonRecords, RefusesAnArrayThatIsCutAnywhere) {
  const std::string text = R"([{"key": "a\"b", "v": [1.5, true]}, {"key": null}])";
  input_options options;
  options.format = input_format::json;
  for (std::size_t size = 1; size < text.size(); ++size) {
    EXPECT_THAT(refusal_in(text.substr(0, size), options), HasSubstr("JSON")) << size;
  }
}

TEST(JsonRecords, TakesSixtyFourLevelsAndNoMoreEvenWhenSkippingBadRows) {
  const auto nested = [](std::size_t levels) {
    return "{\"key\":\"a\"}\n{\"key\":\"b\",\"v\":" + std::string(levels - 1, '[') +
           std::string(levels - 1, ']') + "}\n";
  };
  input_options options;
  options.skip_bad_rows = true;
  EXPECT_THAT(keys_in(nested(64), options), ElementsAre("a", "b"));
  EXPECT_THAT(refusal_in(nested(65), options),
              HasSubstr("line 2: the JSON is nested more than 64"));
}

TEST(JsonRecords, APathGoesThroughArraysDottedNamesAndStringsOfJson) {
  input_options options;
  options.key_field = "$.v.a.b[1]";
  EXPECT_THAT(keys_in(R"({"v": {"a": {"b": [0, 1.50]}}}
{"v": {"a.b": [0, {"x y": [ 1 ]}]}}
{"v": "{\"a\": {\"b\": [0, \"\\ud83d\\ude00\"]}}"}
{"v": {"a": {"b": [0, 123456789012345678901234567890]}}}
{"v": null})",
                      options),
              ElementsAre("1.50", R"({"x y":[1]})", "\U0001f600", "123456789012345678901234567890",
                          std::nullopt));
}

}  // namespace
}  // namespace keyway::test
