#include <gtest/gtest.h>
#include <random>

#include "commands/scan/substring.hpp"

namespace keyway::test {
namespace {

TEST(Substring, AgreesWithFind) {
  std::mt19937 draw(1);
  const auto letters = [&](std::size_t size) {
    std::string text(size, 'a');
    for (char& letter : text) letter = "ab\xff"[draw() % 3];
    return text;
  };
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = letters(draw() % 70);
    const std::string part = letters(draw() % 7);
    ASSERT_EQ(has_substring(text, part), text.find(part) != std::string::npos);
  }
}

}  // namespace
}  // namespace keyway::test
