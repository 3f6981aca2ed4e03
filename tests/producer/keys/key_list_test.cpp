#include "base/parallel.hpp"
#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {
namespace {

input_options with_blanks(blank_lines meaning) {
  input_options options;
  options.blanks = meaning;
  return options;
}

TEST(KeyList, KeepsEveryByteButTheLineEnding) {
  EXPECT_THAT(read_all(*list_of(" a \r\nb\tc\n\"d\"\n\xff")),
              ElementsAre(" a ", "b\tc", "\"d\"", "\xff"));
}

TEST(KeyList, ABlankLineIsSkippedWithANoteOrIsNullOrEmpty) {
  const auto skipped = list_of("a\n\n\r\nb\n");
  EXPECT_THAT(read_all(*skipped), ElementsAre("a", "b"));
  EXPECT_THAT(skipped->notes(),
              ElementsAre(HasSubstr("read as list"),
                          AllOf(HasSubstr("2 blank lines"), HasSubstr("--blank-lines"))));
  EXPECT_THAT(read_all(*list_of("a\n\n", with_blanks(blank_lines::null))),
              ElementsAre("a", std::nullopt));
  EXPECT_THAT(read_all(*list_of("a\n\n", with_blanks(blank_lines::empty))), ElementsAre("a", ""));
}

TEST(KeyList, ReadsRandomKeysAcrossChunksWithEitherEnding) {
  split_mix random(3);
  for (int round = 0; round < 4; ++round) {
    key_texts keys;
    std::string text;
    while (text.size() < 600'000) {
      std::string key(random.below(1000) == 0 ? random.below(300'000) : random.below(40), 'k');
      if (!key.empty()) key.back() = static_cast<char>('0' + random.below(200));
      text.append(key).append(random.below(2) == 0 ? "\n" : "\r\n");
      keys.emplace_back(std::move(key));
    }
    ASSERT_TRUE(read_all(*list_of(text, with_blanks(blank_lines::empty))) == keys);
  }
}

TEST(KeyList, TakesAKeyOfOneMebibyteAndNoMore) {
  const std::string largest(max_key_size, 'x');
  EXPECT_EQ(read_all(*list_of(largest + "\r\n")).size(), 1);
  for (const std::string& tail : {std::string("x\n"), std::string(8 * max_key_size, 'x')}) {
    const std::string text = std::string("a\n").append(largest).append(tail);
    EXPECT_THAT(error_of([&] { read_all(*list_of(text)); }),
                HasSubstr("keys.txt, line 2: the key is over 1 MiB"));
  }
}

TEST(KeyList, ReportsTheFirstBadLineOnAnyNumberOfThreads) {
  std::string text;
  for (int line = 1; line <= 200'000; ++line)
    text += line >= 70'001 && line % 10'000 == 1 ? "x\n" : "12345\n";
  input_options options;
  options.type = key_type::int32;
  for (const unsigned threads : {1U, 8U}) {
    const auto source = list_of(text, options);
    EXPECT_THAT(error_of([&] {
                  run_in_parallel(threads, [&](unsigned, const keep_going&) { read_all(*source); });
                }),
                HasSubstr("line 70001:"));
  }
}

}  // namespace
}  // namespace keyway::test
