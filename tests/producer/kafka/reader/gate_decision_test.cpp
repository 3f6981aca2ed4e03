#include "kafka/reader/gate_decision.hpp"

#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <random>
#include <sstream>

namespace keyway::test {
namespace {

std::vector<std::int64_t> offsets_listed_in(const std::string& text) {
  std::vector<std::int64_t> offsets;
  std::istringstream listed(text);
  for (std::string each; std::getline(listed, each, ',');)
    offsets.push_back(each == "-" ? -1 : std::stoll(each));
  return offsets;
}

std::string as_expected(const gate_decision& decision) {
  constexpr std::array causes{"none", "unsealed", "behind", "past-end", "unreadable"};
  std::ostringstream text;
  text << "open_below=" << decision.open_below
       << " cause=" << causes.at(static_cast<std::size_t>(decision.cause));
  if (decision.rewind_from != gate_decision::no_partition)
    text << " rewind_from=" << decision.rewind_from;
  const char* separator = " to_go=";
  for (std::size_t at = 0; at < decision.to_go.size(); ++at) {
    if (decision.to_go[at] > 0)
      text << std::exchange(separator, ",") << at << ':' << decision.to_go[at];
  }
  if (decision.passed >= 0) text << " passed=" << decision.passed;
  return text.str();
}

TEST(GateDecision, PassesTheConformanceCases) {
  std::ifstream file(KEYWAY_CONFORMANCE "/gate-cases.txt");
  std::string title;
  growth_history history;
  gate_facts facts;
  int cases = 0;
  for (std::string line; std::getline(file, line);) {
    const std::string name = line.substr(0, line.find(' '));
    const std::string value = line.substr(line.find(' ') + 1);
    if (name == "record") history.apply(std::stoll(value), value.substr(value.find(' ') + 1));
    if (name == "count") facts.count = std::stoi(value);
    if (name == "commits") facts.commits = offsets_listed_in(value);
    if (name == "starts") facts.starts = offsets_listed_in(value);
    if (name == "ends") facts.ends = offsets_listed_in(value);
    if (name == "id") facts.id = value;
    if (name == "was_open") facts.was_open = std::stoi(value);
    if (name == "passed") facts.passed = std::stoll(value);
    if (name == "case") title = value;
    if (name != "expect") continue;
    EXPECT_EQ(as_expected(decide_gate(history, facts)), value) << title;
    history = {};
    facts = {};
    ++cases;
  }
  EXPECT_GT(cases, 80);
}

// A fenced broker gives old offsets, and one that is down gives none.
TEST(GateDecision, OldOrMissingOffsetsNeverOpenMore) {
  std::mt19937 random(7);
  const auto up_to = [&](std::int64_t most) {
    return static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(most + 2)) - 1;
  };
  growth_history history;
  history.apply(0, "v=1 follows=-1 phase=sealed from=1 to=2 barrier=3");
  history.apply(1, "v=1 follows=0 phase=sealed from=2 to=4 barrier=5,4");
  for (int round = 0; round < 5000; ++round) {
    gate_facts current{.count = 4};
    gate_facts old = current;
    for (const auto list : {&gate_facts::commits, &gate_facts::starts, &gate_facts::ends}) {
      for (int partition = 0; partition < 4; ++partition)
        (old.*list).push_back(up_to((current.*list).emplace_back(up_to(7))));
    }
    ASSERT_LE(decide_gate(history, old).open_below, decide_gate(history, current).open_below);
  }
}

}  // namespace
}  // namespace keyway::test
