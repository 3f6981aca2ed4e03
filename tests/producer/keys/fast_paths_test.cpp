// Each fast path must agree with the general reader on every row that it takes.
#include <set>

#include "keys/csv_column.hpp"
#include "keys/json_shape.hpp"
#include "producer/keys/forms.hpp"

namespace keyway::test {
namespace {

class FastPaths : public testing::Test {
 protected:
  void SetUp() override {
    if (!uses_vectors) GTEST_SKIP() << "this processor does not take the fast paths";
  }

  std::string_view one_of(std::initializer_list<std::string_view> texts) {
    return texts.begin()[random_.below(static_cast<std::uint32_t>(texts.size()))];
  }

  std::string run_of(std::uint32_t most, std::initializer_list<std::string_view> texts) {
    std::string run;
    for (std::uint32_t left = random_.below(most + 1); left > 0; --left) run += one_of(texts);
    return run;
  }

  // Half of the lines lose a byte, gain one or have one changed.
  std::string perhaps_damaged(std::string line, std::initializer_list<std::string_view> texts) {
    if (random_.below(2) == 0) return line;
    const std::size_t at = random_.below(static_cast<std::uint32_t>(line.size()));
    const std::size_t removed = random_.below(2);
    return line.replace(at, removed, one_of(texts));
  }

  // The storage has no spare byte, so a sanitizer notices a read past its end.
  std::string_view stored(const std::string& text) {
    storage_ = std::vector<char>(text.begin(), text.end());
    return {storage_.data(), storage_.size()};
  }

 private:
  split_mix random_{7};
  std::vector<char> storage_;
};

TEST_F(FastPaths, LineRunsGiveEachLineOnceAndLeaveRoomToRead) {
  for (const std::uint32_t longest : {0U, 3U, 20U, 300U}) {
    std::string lines;
    while (lines.size() < 20'000) lines += run_of(longest, {"a", "\r", "\x8a"}) + '\n';
    const std::string_view text = stored(lines);
    line_runs<4> runs(text);
    std::size_t at = 0;
    for (auto starts = runs.next(); starts.size() > 1; starts = runs.next()) {
      ASSERT_EQ(starts[0], at);
      for (const std::uint32_t start : starts.subspan(1))
        ASSERT_EQ(start, at = next_line(text, at));
    }
    EXPECT_EQ(runs.rest().data(), &text[at]);
    EXPECT_THAT(runs.rest().size(), AllOf(testing::Ge(64), testing::Le(129 + longest)));
  }
}

TEST_F(FastPaths, ACsvColumnIsTheCellThatSplittingGives) {
  constexpr std::size_t columns = 4;
  std::string lines;
  for (int row = 0; row < 3000; ++row) {
    std::string line = run_of(40, {"a"});
    for (std::size_t cell = 1; cell < columns; ++cell)
      line += ',' + run_of(row % 2 == 0 ? 5 : 70, {"b", " "});
    lines += perhaps_damaged(line, {"", ",", "\"", "\r", "\n", "\xe9"}) += one_of({"\n", "\r\n"});
  }
  const std::string_view text = stored(lines);
  const csv_dialect dialect;
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t at = 0; at < text.size(); at = next_line(text, at)) {
      const std::string_view line = text.substr(at, next_line(text, at) - at);
      const auto found = csv_column(dialect, column, columns).in_first_row(text.substr(at));
      csv_row row;
      csv_rows(line, dialect).next(row);
      const bool is_plain = row.cells.size() == columns && line.find('"') == std::string::npos;
      if (found.row.empty() && at + line.size() + 64 > text.size()) continue;
      ASSERT_EQ(found.row, is_plain ? line : "");
      if (!is_plain) continue;
      ASSERT_EQ(found.text, row.cells[column].text);
      ASSERT_EQ(found.is_ascii, line.find('\xe9') == std::string::npos);
    }
  }
}

TEST_F(FastPaths, AJsonLineHasNoShapeIfMuchOfItIsNotValues) {
  const auto has_shape = [](const std::string& middle) {
    const std::string line = R"({"key":"a",)" + middle + "}\n";
    std::vector<json_member> members;
    parse_json(line, members);
    return json_shape::of(line, members).has_value();
  };
  const std::string spaces(100'000, ' ');
  EXPECT_TRUE(has_shape(R"("z":")" + spaces + '"'));
  EXPECT_FALSE(has_shape('"' + spaces + R"(":1)"));
  EXPECT_FALSE(has_shape(R"("z":1)" + spaces));
  std::string many = R"("z":1)";
  for (int member = 0; member < 1000; ++member) many += R"(,"z":1)";
  EXPECT_FALSE(has_shape(many));
}

TEST_F(FastPaths, AJsonLineFitsAShapeOnlyIfItParsesToTheSameMembers) {
  const auto value = [&] {
    if (one_of({"string", ""}).empty())
      return std::string(one_of({"7", "1797000000000", "-1.5e3", "null", R"({"a":[1,"}"]})", "NaN",
                                 "1234567890123456789012345678901234567890"}));
    return '"' + run_of(40, {"a", "\xff", ",", R"(\\)", R"(\")", R"(\n)"}) + '"';
  };
  const auto whole_line = [&] {
    return R"({"key":)" + value() + R"(, "a name that is longer than one vector": )" + value() +
           R"(,"z":)" + value() + "}\r\n";
  };
  const std::string first = whole_line();
  std::vector<json_member> expected;
  parse_json(first, expected);
  auto shape = json_shape::of(first, expected);
  if (!shape) FAIL() << first;
  std::string lines;
  std::set<std::size_t> undamaged;
  for (int row = 0; row < 10'000; ++row) {
    const std::string line = whole_line();
    const std::string written =
        perhaps_damaged(line, {"", "\"", "\\", ",", "}", " ", "1", ".", "e", "\n", "["});
    if (written == line && (lines.empty() || lines.back() == '\n')) undamaged.insert(lines.size());
    lines += written;
  }
  const std::string_view text = stored(lines);
  json_shape::runs runs(text);
  std::vector<json_member> members;
  for (auto starts = runs.next(); starts.size() > 1; starts = runs.next()) {
    shape->match(text, starts);
    for (std::size_t at = 0; at + 1 < starts.size(); ++at) {
      const std::string_view line = text.substr(starts[at], starts[at + 1] - starts[at]);
      ASSERT_TRUE(shape->fits(at) || !undamaged.contains(starts[at])) << line;
      if (!shape->fits(at)) continue;
      ASSERT_EQ(parse_json(line, members).size(), line.size() - 2) << line;
      ASSERT_EQ(members.size(), expected.size()) << line;
      for (std::size_t member = 0; member < members.size(); ++member) {
        ASSERT_EQ(members[member].name, expected[member].name) << line;
        ASSERT_EQ(shape->value(at, member), members[member].value) << line;
      }
    }
  }
  EXPECT_LT(runs.rest().size(), 500);
}

}  // namespace
}  // namespace keyway::test
