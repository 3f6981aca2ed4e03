#include "base/text.hpp"

#include <algorithm>

#include "base/table.hpp"
#include "base/unicode.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Text, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(printable("a\x1b[2J\n\x7f"), R"(a\x1b[2J\x0a\x7f)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");
  EXPECT_EQ(printable("\xc0\xaf\xed\xa0\x80"), R"(\xc0\xaf\xed\xa0\x80)");
  EXPECT_EQ(printable("Zoë 東京"), "Zoë 東京");
}

TEST(Text, AnyBytesBecomeValidUtf8WithoutControls) {
  random_cases cases;
  for (int round = 0; round < 500; ++round) {
    const std::string text = shown_key(cases.key());
    ASSERT_TRUE(is_utf8(text));
    ASSERT_TRUE(std::ranges::none_of(text, [](unsigned char byte) { return byte < 0x20; }));
  }
}

TEST(Text, ShowsTheEndsOfAKey) {
  EXPECT_EQ(shown_key(""), R"("")");
  EXPECT_EQ(shown_key("a "), R"("a ")");
  EXPECT_EQ(shown_key("ééé", 3), "éé…");
}

TEST(Text, NeverRoundsSomeToNoneOrAll) {
  EXPECT_EQ(percent(1, 1'000'000), "<0.01%");
  EXPECT_EQ(percent(999'999, 1'000'000), ">99.9%");
  EXPECT_EQ(percent(0, 5), "0.0%");
  EXPECT_EQ(grouped(1'234'567), "1,234,567");
  EXPECT_EQ(bar(1e-9, 10), "▏");
}

TEST(Text, EscapesInvisibleCharacters) {
  // A no-break space, a soft hyphen, a zero-width space, a line separator, a byte-order mark and a
  // language tag.
  for (const char* letter : {"\u00a0", "\u00ad", "\u200b", "\u2028", "\ufeff", "\U000e0001"})
    EXPECT_THAT(printable(letter), testing::MatchesRegex(R"((\\x..)+)"));
  EXPECT_EQ(printable("\xe2\x80\xae"), R"(\xe2\x80\xae)");  // a right-to-left override
  EXPECT_EQ(printable("\u2764\ufe0f e\u0301"), "\u2764\ufe0f e\u0301");
}

// The widths follow the Unicode Character Database. East_Asian_Width W and F take two cells, and
// general category Mn takes none. An emoji sequence is as wide as one emoji.
TEST(Text, MeasuresWidthAsUnicodeDefinesIt) {
  const std::vector<std::pair<const char*, std::size_t>> widths{
      {"", 0},
      {"order-7", 7},
      {"\u6771\u4eac", 4},                              // CJK ideographs, W
      {"\uff21\uffe5", 4},                              // fullwidth A and yen, F
      {"\uff76", 1},                                    // halfwidth katakana, H
      {"\ud55c", 2},                                    // a Hangul syllable, W
      {"\u1112\u1161\u11ab", 2},                        // the same syllable, decomposed
      {"\u2705\u26a1\u2b50", 6},                        // a check mark, high voltage and a star, W
      {"\U0001f680", 2},                                // a rocket, W
      {"\U0001f321", 1},                                // a thermometer, N
      {"\u2764\ufe0f", 2},                              // a heart in emoji presentation
      {"\U0001f44d\U0001f3fd", 2},                      // thumbs up with a skin tone
      {"\U0001f1e9\U0001f1ea\U0001f1ef\U0001f1f5", 4},  // two flags
      {"e\u0301\u0323", 1},                             // Latin with two marks, Mn
      {"\u0e19\u0e49", 1},                              // Thai with a tone mark, Mn
      {"\u05e9\u05b8", 1},                              // Hebrew with a vowel point, Mn
      {"\u2588\u258f\u2026", 3}};                       // keyway's own bars and ellipsis
  for (const auto& [text, width] : widths) EXPECT_EQ(display_width(text), width) << text;
}

TEST(Table, AlignsWideCharacters) {
  table rows("lr");
  rows.add({"東京", "1"});
  rows.add({"a", "20"});
  rows.add({"✅", "3"});
  EXPECT_EQ(rows.text(), "東京   1\na     20\n✅     3\n");
}

TEST(Utf8Check, MissesNoByte) {
  for (std::size_t size = 1; size <= 40; ++size) {
    ASSERT_TRUE(is_utf8(std::string(size, 'a') + "é"));
    for (std::size_t at = 0; at < size; ++at)
      ASSERT_FALSE(is_utf8(std::string(size, 'a').replace(at, 1, "\xff"))) << size << ' ' << at;
  }
}

}  // namespace
}  // namespace keyway::test
