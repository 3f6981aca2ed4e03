#include "commands/scan/checkpoint.hpp"

#include <fmt/core.h>

#include "base/json.hpp"

namespace keyway {
namespace {

constexpr const char* checkpoint_format = "keyway-scan-checkpoint";
constexpr int checkpoint_version = 1;

template <class Number>
Number stored_number(const json& field, std::uint64_t most) {
  if (!field.is_number_unsigned() || field.get<std::uint64_t>() > most)
    throw std::invalid_argument("it is damaged: a number is out of range");
  return field.get<Number>();
}

std::vector<offset_range> stored_ranges(const json& field) {
  std::vector<offset_range> ranges;
  for (const json& each : field.get_ref<const json::array_t&>()) {
    const offset_range range{.partition = stored_number<std::int32_t>(each.at(0), INT32_MAX),
                             .begin = stored_number<std::int64_t>(each.at(1), INT64_MAX / 2),
                             .end = stored_number<std::int64_t>(each.at(2), INT64_MAX / 2)};
    const bool follows = ranges.empty() || std::pair(ranges.back().partition, ranges.back().end) <=
                                               std::pair(range.partition, range.begin);
    if (range.size() <= 0 || !follows)
      throw std::invalid_argument("it is damaged: its ranges are out of order");
    ranges.push_back(range);
  }
  return ranges;
}

checkpoint stored_checkpoint(const json& stored) {
  checkpoint state{.cluster = stored.at("cluster"),
                   .topic = stored.at("topic"),
                   .search = stored.at("search"),
                   .tally = {},
                   .findings = {},
                   .unread = stored_ranges(stored.at("unread"))};
  state.tally.read = stored_number<std::uint64_t>(stored.at("read"), INT64_MAX);
  state.tally.matched = stored_number<std::uint64_t>(stored.at("matched"), state.tally.read);
  state.tally.undecodable =
      stored_number<std::uint64_t>(stored.at("undecodable"), state.tally.read);
  if (const json& first = stored.at("first_undecodable"); !first.is_null()) {
    state.tally.first_undecodable = {.partition = first.at("partition"),
                                     .offset = first.at("offset"),
                                     .cause = first.at("cause")};
  }
  for (const json& each : stored.at("fields"))
    state.findings.push_back(static_cast<field_finding>(stored_number<int>(each, 2)));
  if (stored.contains("topic_id")) state.topic_id = stored.at("topic_id").get<std::string>();
  if (const auto mark = stored.find("landmark"); mark != stored.end()) {
    state.mark = {.partition = stored_number<std::int32_t>(mark->at("partition"), INT32_MAX),
                  .offset = stored_number<std::int64_t>(mark->at("offset"), INT64_MAX / 2),
                  .digest = mark->at("digest")};
  }
  return state;
}

}  // namespace

std::string checkpoint_text(const checkpoint& state) {
  json stored{{"format", checkpoint_format},    {"version", checkpoint_version},
              {"cluster", state.cluster},       {"topic", state.topic},
              {"search", state.search},         {"read", state.tally.read},
              {"matched", state.tally.matched}, {"undecodable", state.tally.undecodable},
              {"first_undecodable", nullptr},   {"fields", state.findings},
              {"unread", json::array()}};
  if (const auto& first = state.tally.first_undecodable) {
    stored["first_undecodable"] = {
        {"partition", first->partition}, {"offset", first->offset}, {"cause", first->cause}};
  }
  if (state.topic_id) stored["topic_id"] = *state.topic_id;
  if (const auto& mark = state.mark) {
    stored["landmark"] = {
        {"partition", mark->partition}, {"offset", mark->offset}, {"digest", mark->digest}};
  }
  for (const offset_range& range : state.unread)
    stored["unread"].push_back({range.partition, range.begin, range.end});
  return stored.dump(-1, ' ', true, json::error_handler_t::replace) + '\n';
}

checkpoint parse_checkpoint(const std::string& text) {
  const json stored = json::parse(text, depth_limit(8, "it is not a scan's checkpoint"), false);
  if (!stored.is_object() || stored.value("format", json()) != checkpoint_format)
    throw std::invalid_argument("it is not a scan's checkpoint, or it is cut short");
  if (const json version = stored.value("version", json()); version != checkpoint_version) {
    throw std::invalid_argument(fmt::format(
        "its version is {:.20}, but this keyway reads only version 1. Use a newer keyway",
        version.dump()));
  }
  try {
    return stored_checkpoint(stored);
  } catch (const json::exception& failure) {
    throw std::invalid_argument(std::string("it is damaged: ") + failure.what());
  }
}

}  // namespace keyway
