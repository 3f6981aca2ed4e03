#include "producer/keys/forms.hpp"

namespace keyway::test {
namespace {

std::string as_cell(const std::optional<std::string>& key, char separator, bool backslash) {
  if (!key) return "";
  if (!key->empty() && key->find_first_of({'"', '\n', '\r', separator}) == key->npos) return *key;
  std::string cell = "\"";
  for (const char byte : *key) {
    if (byte == '"' || (backslash && byte == '\\')) cell += backslash ? '\\' : '"';
    cell += byte;
  }
  return cell + '"';
}

TEST(Table, ReadsRandomKeysInEachDialectAcrossChunks) {
  split_mix random(11);
  bool backslash = false;
  for (const char separator : {',', '\t', ';', '|'}) {
    backslash = !backslash;
    key_texts keys;
    std::string text = std::string("id") + separator + "note" + separator + "key\n";
    while (text.size() < several_chunks) {
      keys.push_back(awkward_key(random));
      text.append("7").append(1, separator);
      text.append(as_cell(awkward_key(random), separator, backslash)).append(1, separator);
      text.append(as_cell(keys.back(), separator, backslash));
      text.append(random.below(2) == 0 ? "\n" : "\r\n");
    }
    ASSERT_TRUE(keys_in(text) == keys) << separator;
  }
}

TEST(Table, CountsLinesThroughTitlesQuotedLineBreaksAndChunks) {
  std::string text = "Orders\n\nkey,value\n";
  for (int row = 0; row < 20'000; ++row) text += "a,\"b\nc\"\n";
  EXPECT_THAT(refusal_in(text + "a,b,c\n"), HasSubstr("line 40004: the row has 3 fields"));
}

TEST(Table, DropsARowWithACountOfZero) {
  const auto source = detected("key,count\na,0\nb,2.0\n");
  key_batch batch;
  ASSERT_TRUE(source->next(batch));
  EXPECT_THAT(batch.counts, ElementsAre(2));
  EXPECT_EQ(batch.keys.at(0).text(), "b");
}

}  // namespace
}  // namespace keyway::test
