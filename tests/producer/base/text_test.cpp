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

TEST(Table, AlignsWideCharacters) {
  table rows("lr");
  rows.add({"東京", "1"});
  rows.add({"a", "20"});
  EXPECT_EQ(rows.text(), "東京   1\na     20\n");
}

}  // namespace
}  // namespace keyway::test
