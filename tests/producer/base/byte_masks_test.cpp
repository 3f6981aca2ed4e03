// ./dev test also runs these with KEYWAY_VECTORS=off.
#include "base/byte_masks.hpp"

#include "base/json_text.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

// The storage has no spare byte, so a sanitizer notices a read past its end.
std::vector<char> random_text(split_mix& random, std::size_t size, std::string_view letters) {
  std::vector<char> text(size);
  for (char& letter : text)
    letter = letters[random.below(static_cast<std::uint32_t>(letters.size()))];
  return text;
}

TEST(ByteMasks, AgreeWithAPlainSearchAtEverySizeAndPosition) {
  split_mix random(1);
  for (std::size_t size = 1; size <= 200; ++size) {
    const std::vector<char> storage = random_text(random, size, "aaaaaaaaaaaa,\n\xff");
    const std::string_view text(storage.data(), size);
    byte_finder finder(text, ',', '\xff');
    for (std::size_t at = 0; at < size; ++at) {
      std::uint64_t expected = 0;
      for (std::size_t bit = 0; bit < mask_bytes && at + bit < size; ++bit)
        expected |= std::uint64_t{text[at + bit] == '\n' ? 1U : 0U} << bit;
      ASSERT_EQ(byte_masks(text, at).of('\n'), expected) << size << ' ' << at;
    }
    for (std::size_t at = 0; at < size; at += random.below(3) == 0 ? random.below(80) : 1) {
      const std::size_t expected = std::min(text.find_first_of(",\xff", at), size);
      ASSERT_EQ(at = finder.from(at), expected);
    }
  }
}

TEST(ByteMasks, FindTheEndsOfJsonStringsPastAnyRunOfBackslashes) {
  split_mix random(2);
  std::vector<json_member> members;
  for (int round = 0; round < 5000; ++round) {
    std::vector<std::string> items(1 + random.below(4));
    std::string text;
    for (std::string& item : items) {
      item = "\"";
      for (std::uint32_t left = random.below(70); left > 0; --left)
        item += std::array{"a", R"(\\)", R"(\\)", R"(\")", R"(\n)"}[random.below(5)];
      text += (text.empty() ? "[" : ",") + (item += '"');
    }
    ASSERT_EQ(parse_json(text += ']', members), text);
    ASSERT_EQ(members.size(), items.size()) << text;
    for (std::size_t at = 0; at < items.size(); ++at) ASSERT_EQ(members[at].value, items[at]);
    ASSERT_EQ(json_extent(text), text.size());
    // Not even a backslash lets a string hold a newline.
    text.insert(2 + random.below(static_cast<std::uint32_t>(items[0].size() - 1)), "\n");
    ASSERT_THAT(error_of([&] { parse_json(text, members); }), HasSubstr("a closing quote")) << text;
  }
}

}  // namespace
}  // namespace keyway::test
