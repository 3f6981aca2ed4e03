#include "producer/keys/forms.hpp"

namespace keyway::test {
namespace {

TEST(LengthKeys, ReadsRandomBinaryKeysAcrossChunks) {
  split_mix random(13);
  key_texts keys;
  std::string text;
  while (text.size() < 2 * several_chunks) {
    const auto& key = keys.emplace_back(awkward_key(random));
    text += key ? std::to_string(key->size()) + " " + *key + "\n" : "-1 \n";
  }
  ASSERT_TRUE(keys_in(text) == keys);
}

TEST(LineForms, ReadRandomKeysBetweenWhatTheirToolsPrint) {
  split_mix random(14);
  for (const auto& [before, after] : {std::pair("", "\t{\"a\":\t1}\n"),
                                      {"CreateTime:5\tOffset:7\t", "\tv\r\n"},
                                      {"Partition:0\tNO_HEADERS\t", "\tnull\n"},
                                      {"      1 ", "\n"}}) {
    key_texts keys{"Epoch:3"};
    std::string text = before + std::string("Epoch:3") + after;
    while (keys.size() < 2000) {
      std::string key = awkward_key(random).value_or("") + "k";
      std::erase_if(key, [](char byte) { return byte == '\t' || byte == '\n'; });
      text.append(before).append(key).append(after);
      keys.emplace_back(std::move(key));
    }
    ASSERT_TRUE(keys_in(text) == keys) << before;
  }
}

TEST(Detection, AListStaysAListWhenSomeKeysHoldSeparatorsOrQuotes) {
  split_mix random(15);
  for (int round = 0; round < 300; ++round) {
    key_texts keys;
    std::string text;
    for (std::uint32_t left = 3 + random.below(20); left > 0; --left) {
      std::string key = left % 3 == 0 ? "k" + awkward_key(random).value_or("") : "order-7";
      std::erase_if(key, [](char byte) { return byte == '\r' || byte == '\n'; });
      text.append(key).append("\n");
      keys.emplace_back(std::move(key));
    }
    ASSERT_EQ(keys_in(text), keys);
  }
}

TEST(Utf16, DecodesRandomTextInEitherOrderAcrossBlocks) {
  const std::array<std::pair<std::u16string, std::string>, 4> letters{
      {{u"a", "a"}, {u"\u00fc", "\u00fc"}, {u"\u8868", "\u8868"}, {u"\U0001f600", "\U0001f600"}}};
  split_mix random(16);
  key_texts keys;
  std::u16string units = u"\ufeff";
  while (units.size() < several_chunks) {
    std::string key;
    for (std::uint32_t left = 1 + random.below(20); left > 0; --left) {
      const auto& [wide, narrow] = letters.at(random.below(letters.size()));
      units += wide;
      key += narrow;
    }
    units += u"\r\n";
    keys.emplace_back(std::move(key));
  }
  for (const unsigned first_shift : {0U, 8U}) {
    std::string text;
    for (const char16_t unit : units) {
      text.append(
          {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))});
    }
    ASSERT_TRUE(keys_in(text) == keys);
    EXPECT_THAT(refusal_in(text + 'x'), HasSubstr("half a character"));
  }
}

TEST(Utf16, RefusesASurrogateWithoutItsPartner) {
  using namespace std::string_literals;
  for (const std::string& rest : {"\0\xd8"s, "\0\xd8z\0"s, "\0\xdcz\0"s, "\0\xdc\0\xdc"s})
    EXPECT_THAT(refusal_in("\xff\xfez\0"s + rest), HasSubstr("half a character"));
}

TEST(Utf16, HasANoteOnlyIfTheEncodingWasGuessed) {
  using namespace std::string_literals;
  const std::string little = "x\0\n\0y\0\n\0"s;
  EXPECT_THAT(keys_in(little), ElementsAre("x", "y"));
  EXPECT_THAT(detected(little)->notes(),
              ElementsAre(HasSubstr("read as list"), HasSubstr("read the file as UTF-16LE")));
  EXPECT_THAT(detected("\0x\0\n"s)->notes(),
              ElementsAre(HasSubstr("read as list"), HasSubstr("read the file as UTF-16BE")));
  EXPECT_THAT(detected("\xff\xfe" + little)->notes(), ElementsAre(HasSubstr("read as list")));
}

}  // namespace
}  // namespace keyway::test
