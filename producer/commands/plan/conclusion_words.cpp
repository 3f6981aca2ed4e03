#include "commands/plan/conclusion_words.hpp"

#include <fmt/format.h>

#include <cctype>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "commands/plan/live_words.hpp"
#include "findings/risk_words.hpp"
#include "findings/writer_words.hpp"

namespace keyway {
namespace {

std::string capitalized(std::string sentence) {
  sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
  return sentence;
}

std::string flag_words(const std::vector<std::string>& flags) {
  std::string words;
  for (const std::string& flag : flags) words += ' ' + shell_word(flag);
  return words;
}

std::string client_words(const client_list& clients) {
  std::string words;
  for (const kafka_client* client : clients) words.append(" --client ").append(client->name);
  return words;
}

std::string command_on_topic(const char* name, const question& request) {
  return fmt::format("keyway {}{} -t {}", name,
                     request.flags.has_cluster ? flag_words(request.flags.cluster) : " -b BROKERS",
                     request.topic ? shell_word(*request.topic) : "TOPIC");
}

std::string grow_line(const decision& plan, const partitioner& source, partition_count count,
                      bool drains) {
  const std::string sample = plan.outlook && plan.outlook->since
                                 ? " --since " + utc_text(*plan.outlook->since, true)
                                 : flag_words(plan.request.flags.sample);
  return fmt::format("{} --to {} --partitioner {}{}{}{}", command_on_topic("grow", plan.request),
                     count.value(), shell_word(source.spec()), drains ? " --drain" : "", sample,
                     flag_words(plan.request.flags.growth) + client_words(plan.request.clients));
}

void offer_drain(const decision& plan, const change_facts& change, conclusion_text& words) {
  words.next += " To grow without knowing the partitioner, stop the producers and drain the topic:";
  words.command = grow_line(plan, change.source, change.step.to, true);
}

std::string rules_step(const decision& plan) {
  if (plan.remedies.empty())
    return "Split the hot key into several keys, if its records need not stay in order.";
  return "Split the hot keys into several keys, or use the partitioner rules below, which send "
         "heavy keys to chosen partitions. A key that a rule spreads over several partitions loses "
         "its order.";
}

void word_uneven_keyless(const live_topic& topic, conclusion_text& words) {
  const finding_words keyless = uneven_keyless_words(topic, true);
  words.headline = capitalized(keyless.headline) + ' ' + keyless.detail;
  words.next = keyless.next;
}

void word_idle(conclusion_text& words) {
  words.headline =
      "The topic seems to have grown after its last record, so no record shows how the producers "
      "use today's partition count.";
  words.next = "Plan again once the producers have written new records.";
}

void word_unknown_placement(const decision& plan, conclusion_text& words) {
  words.headline = fmt::format(
      "Not all records are where {} puts them. The sample has only {}, which is too few to "
      "identify the partitioner.",
      shown_spec(plan.today().source.spec()), counted(plan.stream.distinct_keys, "key"));
  words.next =
      "Find out whether the producers set the partition explicitly. If they use another "
      "partitioner, give it as --from-partitioner.";
  if (plan.live && !plan.live->topic.is_sample_whole)
    words.next += " A larger --sample may have more keys.";
}

void word_finding(const decision& plan, const live_evidence& live, conclusion_text& words) {
  const live_finding& first = plan.findings.front();
  const finding_words finding = diagnosis_words(plan, live).front();
  words.headline = capitalized(finding.headline);
  words.next = first.cause == trouble::hot_key ? rules_step(plan) : finding.next;
  if (plan.is_withheld) words.headline += " No change is recommended until this is fixed.";
  if (first.cause == trouble::unknown_writer && plan.is_withheld && plan.outlook &&
      plan.outlook->drain_would_do && plan.request.counts.size() > 1) {
    offer_drain(plan, plan.outlook->facts.change, words);
  } else if (!plan.is_writer_known() && first.cause != trouble::unowned_partitions) {
    words.next += " To see which partitioners wrote the topic and when, run an audit:";
    words.command = command_on_topic("audit", plan.request) + flag_words(plan.request.flags.sample);
  }
}

const char* obstacle_words(risk_kind kind) {
  switch (kind) {
    case risk_kind::compacted:
      return "The topic is compacted.";
    case risk_kind::streams:
      return "Kafka Streams depends on the topic's partition count.";
    case risk_kind::share_groups:
      return "A share group reads the topic.";
    case risk_kind::below_min_insync:
      return "Some partitions are below min.insync.replicas.";
    case risk_kind::state_replicas:
      return "The state topic has too few replicas.";
    default:
      return "Not every risk could be checked.";
  }
}

void word_blocked(const decision& plan, const growth_outlook& outlook, conclusion_text& words) {
  const bool grows = plan.request.counts.size() > 1;
  if (!outlook.drain_would_do) {
    const growth_risk& risk = outlook.risks.front();
    words.headline = obstacle_words(risk.kind);
    words.next = printable(risk_text(risk, outlook.facts));
  } else if (plan.is_idle_since_growth) {
    word_idle(words);
  } else if (plan.live && plan.is_writer_known()) {
    word_uneven_keyless(plan.live->topic, words);
  } else {
    word_unknown_placement(plan, words);
    if (grows) offer_drain(plan, outlook.facts.change, words);
  }
  words.headline.insert(
      0, grows ? "No growth is recommended. " : "No change of partitioner is recommended. ");
}

void word_change(const decision& plan, conclusion_text& words) {
  const plan_row& row = plan.advised();
  const bool drains = !row.can_keep_order;
  if (row.is_start) {
    words.headline = fmt::format("Change to {}.", shown_spec(row.source.spec()));
    words.next = drains
                     ? "Stop the producers, let consumers catch up, and start the producers with "
                       "the config below. keyway grow --drain guides you through that."
                     : "Give every producer the config below.";
    return;
  }
  words.headline = fmt::format("Grow to {}{}.", row_words(row),
                               drains ? ", and stop the producers while you do" : "");
  words.next =
      "Run this command to check the growth on your cluster. It changes nothing without --execute:";
  if (plan.stream.distinct_keys == 0) {
    words.headline += fmt::format(
        " No sampled record has a key, so no order is at stake. {} only protects keys that the "
        "sample may have missed.",
        drains ? "Stopping the producers" : "Using keyway grow");
    words.next =
        "If the producers never send a key, give the consumers auto.offset.reset=earliest and add "
        "the partitions with any tool. The producers can keep running. If they may send keys, use "
        "keyway grow. " +
        words.next;
  }
  words.command = recommended_command(plan);
}

void word_stale_values(const decision& plan, conclusion_text& words) {
  words.headline =
      "The topic is compacted, and has keys on several partitions. Their old values are never "
      "replaced, and deleted keys come back.";
  words.next = "Plan a copy, which brings each key's records together:";
  words.command =
      fmt::format("{} --into {}-v2 --partitions {}", command_on_topic("repartition", plan.request),
                  plan.request.topic.value_or(""), plan.today().placed.count().value());
}

void word_over_limit(const decision& plan, conclusion_text& words) {
  const finding_words verdict = verdict_words(plan);
  if (plan.recommended && !plan.recommended->stay) {
    words.headline = "No option is within your limits.";
    words.next =
        "Try other counts or partitioners, or raise " + limit_flags(plan.request, "or") + '.';
    return;
  }
  words.headline = fmt::format(
      "The busiest partition has {:.3f} times the mean load, which exceeds your limit.{}",
      plan.skew.skew, plan.recommended ? " No option is within the limit." : "");
  if (!verdict.next.empty()) {
    words.next = verdict.next;
  } else if (plan.skew.cause == skew_cause::hot_keys || !plan.remedies.empty()) {
    words.next = rules_step(plan);
  } else {
    words.next = "Plan on a larger sample, use more distinct keys, or raise --max-skew.";
  }
}

void word_as_it_is(const decision& plan, conclusion_kind kind, conclusion_text& words) {
  const finding_words verdict = verdict_words(plan);
  if (kind == conclusion_kind::skewed) {
    words.headline = verdict.headline;
    words.next = verdict.next.empty() ? rules_step(plan) : verdict.next;
  } else if (plan.is_idle_since_growth) {
    word_idle(words);
  } else if (plan.live && plan.is_keyless_uneven) {
    word_uneven_keyless(plan.live->topic, words);
  } else if (!plan.is_writer_known()) {
    word_unknown_placement(plan, words);
  } else if (kind == conclusion_kind::inconclusive) {
    words.headline = "The sample is too short to tell whether its keyless records even out.";
    words.next = "Plan again on more records.";
  } else {
    words.headline = "Nothing needs to change.";
    words.next = plan.remedies.empty()
                     ? fmt::format("To see what more partitions would do, give --to{}.",
                                   plan.request.counts.size() == 1 ? "" : " a count above today's")
                     : "If the busiest partition is overloaded, the rules below even out the load.";
  }
}

}  // namespace

std::string recommended_command(const decision& plan) {
  const plan_row& row = plan.advised();
  return row.is_start ? "" : grow_line(plan, row.source, row.placed.count(), !row.can_keep_order);
}

std::string later_command(const decision& plan) {
  return plan.conclusion == conclusion_kind::finding ? recommended_command(plan) : "";
}

conclusion_text conclusion_words(const decision& plan) {
  constexpr std::array names{"finding",      "blocked", "over_limit",   "change", "stay",
                             "stale_values", "skewed",  "inconclusive", "well"};
  const conclusion_kind kind = plan.conclusion;
  conclusion_text words{.kind = names[static_cast<std::size_t>(kind)],
                        .is_trouble = kind <= conclusion_kind::over_limit ||
                                      kind == conclusion_kind::stale_values ||
                                      kind == conclusion_kind::skewed};
  if (kind == conclusion_kind::finding && plan.live) {
    word_finding(plan, *plan.live, words);
  } else if (kind == conclusion_kind::blocked && plan.outlook) {
    word_blocked(plan, *plan.outlook, words);
  } else if (kind == conclusion_kind::over_limit) {
    word_over_limit(plan, words);
  } else if (kind == conclusion_kind::stale_values) {
    word_stale_values(plan, words);
  } else if (kind == conclusion_kind::change) {
    word_change(plan, words);
  } else if (kind == conclusion_kind::stay && plan.recommended) {
    words.headline = recommendation_words(plan, *plan.recommended).headline;
    words.next =
        plan.skew.cause == skew_cause::hot_keys ? rules_step(plan) : verdict_words(plan).next;
    if (words.next.empty()) words.next = "Leave the topic and its producers as they are.";
  } else {
    word_as_it_is(plan, kind, words);
  }
  if ((kind == conclusion_kind::change || kind == conclusion_kind::stay) && !plan.breaches.empty())
    words.headline += " An option that you asked about exceeds your limits.";
  if (plan.suggests_balance && words.command.empty())
    words.next += " To see how a growth could even out the load, give --to COUNT --balance.";
  if (!words.command.empty() && plan.request.flags.omits_secrets)
    words.next.insert(words.next.size() - 1,
                      ". Add your -X and --token-command flags to the command");
  return words;
}

bool shows_risks(const decision& plan, const growth_outlook& outlook) {
  return shows_standing_risks(plan) ||
         std::ranges::any_of(outlook.risks, &growth_risk::was_observed);
}

bool shows_standing_risks(const decision& plan) { return !plan.advised().is_start; }

std::string risks_subject(const decision& plan, const growth_outlook& outlook) {
  const change_facts& change = outlook.facts.change;
  if (plan.request.counts.size() == 1) return "Risks if the topic grows";
  return fmt::format("Risks of growing to {} with {}",
                     counted(change.step.to.unsigned_value(), "partition"),
                     partitioner_words(change.source));
}

}  // namespace keyway
