#include "report/growth_words.hpp"

#include <fmt/core.h>

#include "decode/calendar.hpp"
#include "loader/equivalents.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

std::string wait_text(std::chrono::milliseconds wait) {
  return wait.count() < 1000 ? fmt::format("{} ms", wait.count())
                             : duration_text(std::chrono::duration<double>(wait).count());
}

std::string order_risk(const growth_plan& plan) {
  std::vector<std::string> ways;
  if (plan.elastic_spec) {
    ways.push_back("adopt elastic first, which moves no key today (--partitioner " +
                   shell_word(*plan.elastic_spec) + ')');
  }
  if (plan.safe_count)
    ways.push_back(fmt::format("pick a multiple (--to {})", plan.safe_count->value()));
  ways.emplace_back("stop the producers and drain the topic (--drain)");
  std::string text = fmt::format(
      "From {} to {} partitions, {} moves keys between old partitions, or gives no steady answer, "
      "so no gate can keep their order. You can ",
      plan.step.from.value(), plan.step.to.value(), shown_spec(plan.source.spec()));
  for (const std::string& way : ways) text += (&way == ways.data() ? "" : "; or ") + way;
  return text + '.';
}

std::string way_to_agree(const growth_plan& plan) {
  if (plan.written.writers.size() != 1)
    return "Make the producers agree first (see keyway audit), or give theirs as --partitioner";
  const std::string theirs = plan.written.writers.front().source.spec();
  const auto successor = plan.source.is_elastic() ? elastic_successor(theirs) : std::nullopt;
  return "To keep its keys in place, give --partitioner " + shell_word(successor.value_or(theirs));
}

void add_stopping_risks(const growth_plan& plan, const growth_terms& terms,
                        std::vector<growth_risk>& risks) {
  if (plan.refusal)
    risks.push_back({"refused", "The cluster refuses: " + *plan.refusal + '.', true});
  if (!plan.keeps_order && !terms.drains()) risks.push_back({"order", order_risk(plan), true});
  const std::string spec = shown_spec(plan.source.spec());
  if (!plan.foreign_writers.empty()) {
    risks.push_back({"mixed_partitioners",
                     fmt::format("Recent records were placed by {}, and not as {} places them. {}; "
                                 "if that writer has stopped, give a later --since.",
                                 listed(plan.foreign_writers), spec, way_to_agree(plan)),
                     !terms.drains()});
  }
  if (plan.written.unexplained.records > 0 && plan.written.possible.empty() &&
      !plan.source.ignores_keys()) {
    risks.push_back({"unexplained",
                     fmt::format("{} are not where {} or any known partitioner puts them, so their "
                                 "keys may move in ways that no gate covers.",
                                 counted(plan.written.unexplained.records, "record"), spec),
                     plan.is_unexplained() && !terms.drains()});
  }
}

}  // namespace

std::vector<growth_risk> growth_risks(const growth_plan& plan, const growth_terms& terms) {
  std::vector<growth_risk> risks;
  add_stopping_risks(plan, terms, risks);
  if (!plan.past_writers.empty()) {
    risks.push_back({"past_partitioners",
                     "Older records were placed by " + listed(plan.past_writers) +
                         ". Make sure that no such producer, as a nightly job, will write again."});
  }
  if (!plan.streams_groups.empty() || !plan.streams_topics.empty()) {
    const std::string who = plan.streams_groups.empty()
                                ? "this topic is named as an internal one"
                                : "it is read by " + listed(plan.streams_groups);
    risks.push_back(
        {"streams",
         fmt::format("Kafka Streams: {}. Internal topics{} keep the old count, and the application "
                     "then fails until it is reset and has rebuilt its state. Streams cannot use a "
                     "gate.",
                     who,
                     plan.streams_topics.empty() ? "" : " (" + listed(plan.streams_topics) + ')')});
  }
  if (plan.is_compacted) {
    risks.push_back({"compacted",
                     "The topic is compacted. A moved key's last value stays on its old partition "
                     "for good, and no later value or tombstone replaces it, so a consumer that "
                     "reads from the start without a gate may end on the stale one."});
  }
  risks.push_back(
      {"latest_consumers",
       terms.drains()
           ? "A consumer with auto.offset.reset=latest, the default, skips what reaches a "
             "new partition before it does. Start the producers only when told to."
           : "A consumer without the gate takes a moved key's new records before its old "
             "ones. With auto.offset.reset=latest, the default, it also skips what "
             "reaches a new partition before it does. The cluster cannot tell which "
             "consumers have the gate."});
  risks.push_back({"other_producers",
                   "Topics that are joined with this one must grow alike. A producer that cannot "
                   "load the partitioner, such as sarama or kafkajs, has no hold."});
  risks.push_back(
      {"managed_topic",
       terms.is_external
           ? "Check that your tool plans to add partitions, and not to replace the topic."
           : fmt::format("If Terraform, Strimzi or the like manages the topic, it still holds {}, "
                         "and may delete and recreate the topic to get that back. Use --external, "
                         "and change the count there.",
                         plan.step.from.value())});
  return risks;
}

std::vector<std::string> growth_steps(const growth_terms& terms) {
  const growth_state& state = terms.state;
  const std::string adds =
      fmt::format("{} partitions {} to {}", terms.is_external ? "Your tool adds" : "grow adds",
                  state.from, state.to - 1);
  if (terms.drains()) {
    return {"You stop every producer, and confirm.",
            "grow waits until no record arrives, and every group has committed every record.",
            adds + ", and grow waits until each running group has taken them.",
            "You start the producers again, which makes them read the new count."};
  }
  return {
      fmt::format(
          "grow records the growth as pending, so that gates keep partitions from {} up shut.",
          state.from),
      "You deploy the gate on every consumer and the config below on every producer, and confirm.",
      fmt::format("{} before {}, which leaves {} for --metadata-refresh and {} for --clock-skew.",
                  adds, utc_text(terms.add_by()), wait_text(terms.waits.metadata_refresh),
                  wait_text(terms.waits.clock_skew)),
      fmt::format("At {} all producers change over.", utc_text(terms.hold_until.value_or(0), true)),
      fmt::format(
          "At {}, after the skew and {} for --delivery-timeout, grow records the old "
          "partitions' ends as the barrier, and looks for producers that did not change over.",
          utc_text(terms.seal_at()), wait_text(terms.waits.delivery_timeout)),
      "A group's gates open once it is at the barrier. Until then, moved keys' records wait."};
}

config_lines held_config(const partitioner& source, const growth_terms& terms,
                         const std::string& topic) {
  return config_for(partitioner(held_spec(source, terms)), topic);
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
