#include "commands/grow/growth_words.hpp"

#include <fmt/core.h>

#include "base/calendar.hpp"
#include "base/text.hpp"

namespace keyway {
namespace {

std::string wait_text(std::chrono::milliseconds wait) {
  return wait.count() < 1000 ? fmt::format("{} ms", wait.count())
                             : duration_text(std::chrono::duration<double>(wait).count());
}

}  // namespace

std::vector<std::string> growth_steps(const growth_terms& terms) {
  const growth_state& state = terms.state;
  const std::string adds =
      fmt::format("{} partitions {} to {}", terms.is_external ? "Your tool adds" : "grow adds",
                  state.from, state.to - 1);
  if (terms.drains()) {
    return {
        "You stop every producer, and confirm.",
        "grow waits until records stop arriving and every group has committed every record.",
        adds + ". grow then waits until each running group is assigned them.",
        fmt::format("You start the producers again{}, so that they use the new partition count.",
                    terms.base ? " with the config below" : "")};
  }
  return {
      fmt::format("grow records the growth as pending. From then on, gates keep partitions {} "
                  "and higher paused.",
                  state.from),
      ("You deploy a gate on every consumer and the config below on every producer. The "
       "config's hold keeps the producers on the old partition count for now. Then you confirm."),
      fmt::format("{} before {}. That gives the producers {} to notice them "
                  "(--metadata-refresh), plus {} for --clock-skew.",
                  adds, utc_text(terms.add_by()), wait_text(terms.waits.metadata_refresh),
                  wait_text(terms.waits.clock_skew)),
      fmt::format("At {}, the hold ends and all producers change over to the new count.",
                  utc_text(terms.hold_until.value_or(0), true)),
      fmt::format(
          "At {}, records that were placed on the old count have had {} to arrive "
          "(--delivery-timeout). grow then seals the growth: it records the old partitions' "
          "end offsets as the barrier. It also checks for producers that did not change over.",
          utc_text(terms.seal_at()), wait_text(terms.waits.delivery_timeout)),
      ("A group's gates open when it has committed up to the barrier. Until then, the group "
       "receives no new records for the moved keys.")};
}

config_lines held_config(const partitioner& source, const growth_terms& terms,
                         const std::string& topic, const client_list& clients) {
  return config_for(partitioner(held_spec(source, terms)), topic, clients);
}

std::vector<std::string> streams_config(const growth_facts& facts) {
  std::vector<std::string> lines;
  if (!facts.change.source.is_elastic()) return lines;
  for (const streams_application& application : facts.topic.streams) {
    for (const std::string& topic : application.internal_topics) {
      if (!topic.ends_with("-repartition")) continue;
      const config_lines config = config_for(facts.change.source, topic);
      for (const std::string& line : config.java.value_or(std::vector<std::string>())) {
        if (std::ranges::find(lines, "producer." + line) == lines.end())
          lines.push_back("producer." + line);
      }
    }
  }
  return lines;
}

std::optional<double> seconds_to_drain(const live_group& group, const live_topic& topic) {
  std::int64_t advance = 0;
  bool is_behind = false;
  for (const live_position& each : group.positions) {
    advance += each.advance;
    is_behind = is_behind || each.is_behind || each.uncommitted > 0;
  }
  if (advance <= 0) return is_behind ? std::nullopt : std::optional(0.0);
  return static_cast<double>(group.lag() + group.uncommitted()) * topic.watched_seconds /
         static_cast<double>(advance);
}

}  // namespace keyway
