#include "strategies/steps.hpp"

#include <algorithm>
#include <numeric>

#include "support/loaded.hpp"
#include "support/plain_producer.hpp"

namespace keyway::test {
namespace {

elastic_steps random_steps(split_mix& random, const std::string& function) {
  const auto below = [&](std::int32_t end) {
    return static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(end)));
  };
  elastic_steps steps{.function = function, .base = 1 + below(12)};
  std::int32_t count = steps.base;
  for (std::int32_t left = 1 + below(4); left > 0; --left) {
    planned_step& step = steps.steps.emplace_back();
    step.from = count + (below(2) * below(4));
    count = step.to = step.from + 1 + below(5);
    for (std::int32_t source = 0; source < step.from; ++source) {
      for (std::uint32_t first = random.below(slot_count); first < slot_count;) {
        const std::uint32_t last = std::min(first + random.below(20'000), slot_count - 1);
        step.moves.push_back({source, first, last, step.from + below(step.to - step.from)});
        first = last + 1 + (random.below(2) * random.below(20'000));
      }
    }
  }
  return steps;
}

std::string spec_with(const elastic_steps& steps) {
  return "elastic:base=" + std::to_string(steps.base) + ",function=" + steps.function +
         ",steps=" + steps.text();
}

// If no key moves between old partitions from one count to the next, none does for any pair.
TEST(Steps, EqualTheHashUpToTheBaseAndThenMoveKeysOnlyToTheNewestPartition) {
  split_mix random(13);
  random_cases cases;
  std::vector<std::int32_t> counts(70);
  std::iota(counts.begin(), counts.end(), 1);
  for (std::size_t round = 0; round < 60; ++round) {
    const elastic_steps steps =
        random_steps(random, std::array{"murmur2", "crc32", "fnv1a"}.at(round % 3));
    const loaded stepped(spec_with(steps));
    const loaded plain(steps.function);
    for (int number = 0; number < 200; ++number) {
      const std::string_view key = cases.key();
      std::vector<std::int32_t> batch(counts.size());
      stepped.asked.partition(std::array{keyway_key{key_view(key).data(), key.size()}}, counts,
                              batch);
      int home = 0;
      for (const std::int32_t count : counts) {
        const int next = stepped(key, count);
        ASSERT_EQ(next, batch.at(static_cast<std::size_t>(count - 1)));
        ASSERT_TRUE(count <= steps.base ? next == plain(key, count)
                                        : next == home || next == count - 1)
            << steps.text() << " at " << count;
        home = next;
      }
    }
  }
}

TEST(Steps, ChangeNoCountUpToTheStartOfANewStep) {
  split_mix random(14);
  random_cases cases;
  for (int round = 0; round < 60; ++round) {
    elastic_steps steps = random_steps(random, "murmur2");
    const loaded longer(spec_with(steps));
    const std::int32_t from = steps.steps.back().from;
    steps.steps.pop_back();
    const loaded shorter(steps.steps.empty() ? "elastic:base=" + std::to_string(steps.base)
                                             : spec_with(steps));
    for (int number = 0; number < 200; ++number) {
      const std::string_view key = cases.key();
      for (int count = 1; count <= from; ++count)
        ASSERT_EQ(longer(key, count), shorter(key, count));
    }
  }
}

TEST(Steps, AreRefusedIfCutShortOrChangedAnywhere) {
  split_mix random(15);
  const std::string text = random_steps(random, "murmur2").text();
  ASSERT_EQ(elastic_steps::parse(text).text(), text);
  for (std::size_t at = 1; at < text.size(); ++at) {
    std::string changed = text;
    changed[at] = changed[at] == '1' ? '2' : '1';
    for (const std::string& damaged : {text.substr(0, at), changed}) {
      ASSERT_THAT(error_of([&] { static_cast<void>(elastic_steps::parse(damaged)); }),
                  HasSubstr("damaged"));
    }
  }
}

TEST(Steps, AreRefusedIfTheyMoveAKeyBetweenOldPartitions) {
  const elastic_steps steps{"murmur2", 12, {{12, 16, {{3, 0, 99, 11}}}}};
  EXPECT_THAT(refusal_of(spec_with(steps)), HasSubstr("move keys between old partitions"));
}

TEST(Steps, ForAnotherBaseOrFunctionAreRefusedWhenTheLastOfTheThreeIsSet) {
  const std::string steps = elastic_steps{"murmur2", 12, {{12, 16, {{3, 0, 99, 15}}}}}.text();
  for (const auto& [base, function] : {std::pair("8", "murmur2"), std::pair("12", "crc32")}) {
    std::vector<std::pair<std::string, std::string>> own{{"keyway.topic.a.base", base},
                                                         {"keyway.topic.a.function", function},
                                                         {"keyway.topic.a.steps", steps}};
    for (bool has_more = true; has_more; has_more = std::ranges::next_permutation(own).found) {
      const conf_handle conf = conf_with("elastic", {own[0], own[1]});
      EXPECT_THAT(error_of([&] { set_all(conf.get(), {own[2]}); }),
                  HasSubstr("these steps are for base=12 and function=murmur2"));
    }
  }
}

}  // namespace
}  // namespace keyway::test
