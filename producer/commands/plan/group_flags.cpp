#include "commands/plan/group_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "cli/values.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

assignor parse_assignor(std::string_view flag, std::string_view text) {
  if (const auto known = assignor_called(text)) return *known;
  return static_cast<assignor>(parse_choice(flag, text, assignor_names));
}

std::uint32_t parse_members(std::string_view flag, std::string_view text) {
  return static_cast<std::uint32_t>(parse_number(flag, text, 1, max_consumers));
}

double parse_rate(std::string_view flag, std::string_view text) {
  return parse_real(flag, text, 1e-6, 1e12);
}

consumer_group parse_group(const std::string& text, consumer_group group) {
  constexpr std::array<std::string_view, 3> names{"consumers", "rate", "assignor"};
  // A group's id may have colons of its own.
  const std::size_t colon = text.rfind(':');
  group.name = text.substr(0, colon);
  if (colon != std::string::npos) {
    for (const std::string_view option : split(std::string_view(text).substr(colon + 1), ',')) {
      const std::string_view name = option.substr(0, option.find('='));
      const std::string_view value = option.substr(std::min(option.size(), name.size() + 1));
      const std::string flag = fmt::format("--group {:.60}: {}", group.name,
                                           names[parse_choice("--group option", name, names)]);
      if (name == "consumers") group.shape.members = parse_members(flag, value);
      if (name == "rate") group.rate_per_consumer = parse_rate(flag, value);
      if (name == "assignor") group.shape.method = parse_assignor(flag, value);
    }
  }
  if (group.shape.members == 0) {
    throw std::invalid_argument(
        fmt::format("--group {:.100}: write NAME:consumers=C[,rate=R][,assignor=A]", text));
  }
  return group;
}

}  // namespace

std::vector<argument> group_flags::arguments() {
  return {repeated("--consumers", "C", consumers_,
                   "Plan for a consumer group of this size; 4,6,8 compares several sizes"),
          single("--assignor", "NAME", assignor_,
                 "range (default), round-robin, sticky, cooperative-sticky or uniform (KIP-848)"),
          single("--rate", "R", rate_, "How many records the topic receives each second"),
          single("--consumer-rate", "R", consumer_rate_,
                 "How many records one consumer can handle each second"),
          repeated("--group", "NAME:consumers=C[,rate=R][,assignor=A]", groups_,
                   "Plan for a named group, where R is the rate of one consumer; may be repeated")};
}

void group_flags::add_to(question& request, bool measures_rate) const {
  constexpr std::size_t most_groups = 20;
  consumer_group defaults{
      .name = "",
      .shape = {.method = parse_assignor("--assignor", assignor_.value_or("range")), .members = 0},
      .rate_per_consumer = {}};
  if (consumer_rate_) defaults.rate_per_consumer = parse_rate("--consumer-rate", *consumer_rate_);
  if (rate_) request.rate = parse_rate("--rate", *rate_);
  for (const std::string& list : consumers_) {
    for (const std::string_view size : split(list, ',')) {
      request.groups.emplace_back(defaults).shape.members = parse_members("--consumers", size);
    }
  }
  for (const std::string& text : groups_) request.groups.push_back(parse_group(text, defaults));

  if (request.groups.size() > most_groups) throw std::invalid_argument("give at most 20 groups");
  if (request.groups.empty() && (assignor_ || consumer_rate_)) {
    throw std::invalid_argument(
        "--assignor and --consumer-rate describe a group: give --consumers C too");
  }
  const bool has_rates = std::ranges::any_of(request.groups, [](const consumer_group& group) {
    return group.rate_per_consumer.has_value();
  });
  if (has_rates != request.rate.has_value() && !(has_rates && measures_rate)) {
    throw std::invalid_argument(
        "to see whether a group keeps up, give both the topic's --rate and one consumer's rate, as "
        "--consumer-rate R or --group NAME:consumers=C,rate=R");
  }
}

}  // namespace keyway
