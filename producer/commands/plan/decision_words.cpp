#include "commands/plan/decision_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "commands/plan/group_words.hpp"
#include "commands/plan/live_words.hpp"
#include "loader/stepped.hpp"

namespace keyway {
namespace {

const char* unit_of(const stream_summary& stream) {
  return stream.weighs_bytes ? "bytes" : "records";
}

std::string hot_key_words(const stream_summary& stream, std::size_t at) {
  const hot_key& hot = stream.hottest[at];
  return fmt::format("{} ({} of the {})", quoted_key(hot.label()),
                     percent(hot.size.load, stream.total.load), unit_of(stream));
}

std::string criterion_words(criterion reason, const decision& plan) {
  switch (reason) {
    case criterion::keeps_keys_together:
      return "keeping each key on one partition";
    case criterion::headroom:
      return "leaving headroom for " +
             counted(plan.request.count_for_headroom().unsigned_value(), "consumer");
    case criterion::thresholds:
      return "staying within " + limit_flags(plan.request, "and");
    case criterion::capacity:
      return "leaving no partition too busy for one consumer";
    case criterion::order:
      return plan.stream.distinct_keys == 0 ? "needing no drain" : "keeping order";
    case criterion::balance:
      return plan.request.groups.empty() ? "relieving the busiest partition"
                                         : "relieving the busiest consumer";
    case criterion::tenants:
      return "keeping other keys off the pinned partitions";
    case criterion::no_plugin:
      return "needing no plugin";
    case criterion::even_division:
      return "dividing evenly among the consumers";
    default:
      return "moving few records";
  }
}

std::string criteria_words(const std::vector<criterion>& reasons, const decision& plan) {
  std::vector<std::string> words;
  words.reserve(reasons.size());
  for (const criterion reason : reasons) words.push_back(criterion_words(reason, plan));
  return listed(words);
}

std::string load_words(const decision& plan, const plan_row& row) {
  const plan_row& today = plan.today();
  if (row.groups.empty()) {
    return fmt::format("The busiest partition would get {} of the {}, compared with {} today.",
                       percent(row.placed.busiest_share()), unit_of(plan.stream),
                       percent(today.placed.busiest_share()));
  }
  std::string words;
  for (std::size_t at = 0; at < row.groups.size(); ++at) {
    const std::uint32_t members = plan.request.groups[at].shape.members;
    words += fmt::format(
        "{}In {}, the busiest consumer would get {} of the {}, compared with {} today. The "
        "partitions {} evenly among the consumers.",
        at == 0 ? "" : " ", group_words(plan.request.groups[at]), busiest_words(row.groups[at]),
        unit_of(plan.stream), busiest_words(today.groups[at]),
        row.placed.count().unsigned_value() % members == 0 ? "divide" : "do not divide");
  }
  return words;
}

std::string move_words(const decision& plan, const plan_row& row) {
  const std::uint64_t all = plan.stream.total.records;
  std::string words;
  if (row.placed.unordered_records > 0) {
    words = percent(row.placed.unordered_records, all) +
            " of the records have keys that would be spread over several partitions, and so lose "
            "their order permanently. ";
  }
  if (!row.placed.moved_from_today || plan.stream.distinct_keys == 0)
    return words + "After the change, no key depends on staying in one partition.";
  if (row.moved_records() == 0) {
    words += words.empty() ? "No key in the sample moves" : "No other key moves";
    return words + (row.can_keep_order || row.placed.unordered_records > 0
                        ? "."
                        : ", but keys outside the sample could move between old partitions.");
  }
  words += percent(row.moved_records(), all) + " of all records" +
           (plan.stream.keyless.records > 0 ? ", counting those without a key," : "") +
           " have keys that move";
  if (row.can_keep_order) {
    return words +
           ". Keys move only to new partitions, so order can be kept. For that, consumers must "
           "finish the old partitions' backlog before they read the new partitions. keyway grow "
           "and its gates make sure of that.";
  }
  return words +
         ". Keys can move between old partitions. To keep order, you must stop the producers until "
         "the consumers have caught up.";
}

std::string keeping_up_words(const decision& plan, const plan_row& row) {
  std::string words;
  for (std::size_t at = 0; at < row.groups.size(); ++at) {
    const std::optional<group_capacity>& capacity = row.groups[at].capacity;
    if (!capacity || capacity->consumers_behind == 0) continue;
    const auto needed = capacity->consumers_needed;
    words += fmt::format(
        " With this option, {} still falls behind, {}.", group_words(plan.request.groups[at]),
        needed ? "until it has " + counted(*needed, "consumer") : "with any number of consumers");
  }
  return words;
}

std::string hottest_key_words(const decision& plan, std::size_t at) {
  const verdict& skew = plan.skew;
  const hot_key& hot = plan.stream.hottest[at];
  return fmt::format(
      "The hottest key, {}, has {} of the {}{}. Beyond {}, this key alone exceeds a partition's "
      "mean load.",
      quoted_key(hot.label()), percent(hot.size.load, plan.stream.total.load), unit_of(plan.stream),
      skew.floor > 1 ? fmt::format(", so no hash can give a skew below {:.3f}", skew.floor) : "",
      counted(skew.useful_partitions, "partition"));
}

std::string hot_keys_headline(const decision& plan) {
  std::vector<std::string> names;
  for (const std::size_t at : plan.skew.hot_keys) {
    if (names.size() < 3) names.push_back(hot_key_words(plan.stream, at));
  }
  if (plan.skew.hot_keys.size() > names.size()) names.emplace_back("others");
  return fmt::format("{} the skew: {}.", names.size() == 1 ? "A hot key causes" : "Hot keys cause",
                     listed(names));
}

std::string todays_partitioner_words(const decision& plan) {
  const partitioner& today = plan.today().source;
  const std::string name = partitioner_words(today);
  if (!plan.is_writer_known()) {
    return "No single known partitioner explains where all of this topic's keys are. In the table "
           "of options, each row after the first assumes that every producer uses that row's "
           "partitioner.";
  }
  if (today.is_elastic() && !partitioner_spec::parse(today.spec()).options.contains("base")) {
    return fmt::format(
        "This plan assumes that producers use {} today, and switch to elastic at {} partitions. If "
        "they already use elastic, give its base, as in elastic:base=N. Changing the base moves "
        "most keys.",
        today.options().at("function"), today.options().at("base"));
  }
  if (plan.live && plan.live->writer.basis == writer_basis::found)
    return fmt::format("An audit of the sample shows that producers use {} today.", name);
  std::string assumed = fmt::format("This plan assumes that producers use {} today.", name);
  if (plan.live) return assumed + " The sample does not contradict that, but cannot prove it.";
  if (plan.request.from) return assumed;
  return assumed +
         " Java's default is murmur2, and librdkafka's is crc32. If your producers use another, "
         "name it with --partitioner. If you repeat that flag, put today's partitioner first.";
}

finding_words chance_words(const decision& plan, const std::string& figures) {
  const verdict& skew = plan.skew;
  if (skew.skew > skew.ideal.high + 0.0005) {
    return {"The skew is not clearly above what chance would give.",
            figures + (plan.stream.keyless.records > 0
                           ? " The figures for an ideal hash leave out the runs of keyless "
                             "records, which add a little skew."
                           : " Your skew is higher, but not by enough to blame the hash.")};
  }
  return {"The skew is within what chance would give.",
          figures + (skew.skew < notable_skew
                         ? ""
                         : " Another hash could do better or worse, but only by luck.")};
}

finding_words few_keys_words(const decision& plan, const std::string& figures) {
  if (plan.skew.skew <= plan.skew.ideal.high + 0.0005) {
    return {"There are too few keys or records to fill the partitions evenly.",
            figures + " No key stands out from the others."};
  }
  return {"There are few keys, and more of them share a partition than is usual for a hash.",
          figures};
}

// Formats `value` with enough decimals to show that it is above the limit.
std::string above(double value, double limit, int decimals) {
  while (decimals < 12 && value - limit < std::pow(10.0, -decimals)) ++decimals;
  return fmt::format("{:.{}f}", value, decimals);
}

}  // namespace

std::string limit_flags(const question& request, const char* conjunction) {
  if (request.max_skew && request.max_moved)
    return fmt::format("--max-skew {} --max-moved", conjunction);
  return request.max_skew ? "--max-skew" : "--max-moved";
}

std::string partitioner_words(const partitioner& source) {
  return source.is_elastic() && source.options().contains("steps") ? "balanced elastic"
                                                                   : shown_spec(source.spec());
}

const char* cause_name(const decision& plan) noexcept {
  constexpr std::array names{"chance",  "poor_hash",    "hot_keys", "keyless_runs",
                             "no_keys", "grouped_keys", "few_keys"};
  if (plan.skew.cause != skew_cause::misplaced)
    return names[static_cast<std::size_t>(plan.skew.cause)];
  if (plan.is_idle_since_growth) return trouble_name(trouble::stale_count);
  return trouble_name(
      std::ranges::find_if(plan.findings, is_misplacement, &live_finding::cause)->cause);
}

std::string row_words(const plan_row& row) {
  const std::string count = counted(row.placed.count().unsigned_value(), "partition");
  if (row.is_as_written) return count + " as written";
  const bool outgrows_fit = row.source.is_elastic() && row.source.options().contains("steps") &&
                            steps_of(row.source).steps.back().to < row.placed.count().value();
  return count + " with " +
         (outgrows_fit ? "elastic and no new fit" : partitioner_words(row.source));
}

finding_words verdict_words(const decision& plan) {
  const verdict& skew = plan.skew;
  std::string figures = fmt::format(
      "On {}, the busiest partition has {:.3f} times the mean load{}.", row_words(plan.today()),
      skew.skew, skew.hottest || plan.live ? "" : " in a simulation");
  std::string limits;
  if (skew.hottest) {
    figures += fmt::format(
        " On these keys, an ideal hash would typically give a skew of {:.3f}, and at most {:.3f} "
        "in 99 cases out of 100.",
        skew.ideal.typical, skew.ideal.high);
    limits = ' ' + hottest_key_words(plan, *skew.hottest);
  }
  switch (skew.cause) {
    case skew_cause::misplaced:
      return {plan.is_idle_since_growth
                  ? "The records were written for fewer partitions than the topic has."
                  : "The producers' choice of partitions causes the skew.",
              figures};
    case skew_cause::no_keys:
      return {"Keys do not decide where these records go.",
              figures + " Another hash or partition count would change little."};
    case skew_cause::poor_hash:
      return {"The hash distributes these keys poorly.",
              figures + " Chance does not explain the difference." + limits,
              "Compare with --partitioner murmur2 or xxh3, which hash the whole key."};
    case skew_cause::grouped_keys:
      return {"Keys that are kept together cause the skew.",
              figures +
                  " The figures for an ideal hash treat each key separately. Keys that share a "
                  "hashed part or a pin act as one hot key, and no partition count can fix that.",
              "Divide a large tenant's keys among several partitions with pin=PREFIX*@A-B. Each "
              "key stays in order, but the tenant as a whole does not."};
    case skew_cause::keyless_runs:
      return {"The skew comes from records with no key or a spread key, not from the hash.",
              figures +
                  (plan.is_misplaced() || plan.is_keyless_uneven
                       ? ""
                       : " Producers send keyless records to one partition at a time, which evens "
                         "out over a longer period.") +
                  limits};
    case skew_cause::few_keys:
      return few_keys_words(plan, figures);
    case skew_cause::chance: {
      finding_words words = chance_words(plan, figures);
      words.detail += limits;
      return words;
    }
    case skew_cause::hot_keys:
      break;
  }
  return {
      hot_keys_headline(plan),
      (skew.floor > 1 ? "A key stays on one partition, so no partition count or hash can fix this. "
                      : "The hot key shares its partition with other keys. ") +
          figures + limits};
}

std::string remedy_words(const decision& plan, const remedy& each) {
  const std::uint64_t all = plan.stream.total.records;
  std::string words =
      fmt::format("The rules below {}, and lower the skew to {:.3f}. They suit only {} partitions.",
                  each.spread_keys.empty() ? "pin heavy keys to chosen partitions"
                                           : "spread heavy keys over several partitions",
                  each.skew, plan.request.counts.front().value());
  if (!each.spread_keys.empty()) {
    words +=
        fmt::format(" Order is lost for {}, with {} of the records.",
                    counted(each.spread_keys.size(), "key"), percent(each.spread_records, all));
  }
  if (each.pinned_records > 0) {
    words += fmt::format(
        " The pinned keys have {} of the records. They move once, and stay in order after that.",
        percent(each.pinned_records, all));
  }
  return words;
}

finding_words recommendation_words(const decision& plan, const recommendation& best) {
  const plan_row& row = plan.rows[best.row];
  std::string detail =
      load_words(plan, row) + keeping_up_words(plan, row) + ' ' + move_words(plan, row);
  if (best.passes_over_fit)
    detail += " A balanced fit would gain less than 10% over this, and needs a longer config.";
  if (row.balance && !row.balance->holdout)
    detail += " keyway could not check that this fit will last.";
  if (best.options > 1 && !best.narrowed_by.empty()) {
    detail += fmt::format(" Of {}, this one best meets the goal of {}.",
                          counted(best.options, "option"), criteria_words(best.narrowed_by, plan));
  }
  if (!best.unmet.empty())
    detail += fmt::format(" It misses the goal of {}.", criteria_words(best.unmet, plan));
  if (!row.is_todays_partitioner || row.source.is_elastic()) {
    detail += fmt::format(
        " Every producer of this topic, and of any topic that is joined with it, must switch to {} "
        "{}.",
        row.balance ? "this fit" : shown_spec(row.source.spec()),
        row.is_start ? "at the same time" : "before the topic grows");
  }
  if (best.stay && row.is_start) {
    return {fmt::format(
                "Stay with {}, because the change would even out the load little or not at all.",
                shown_spec(plan.today().source.spec())),
            fmt::format("If you change anyway, choose {}. {}", row_words(row), detail)};
  }
  if (best.stay) {
    return {fmt::format("Stay at {}, because more partitions would help little or not at all.",
                        counted(plan.request.counts.front().unsigned_value(), "partition")),
            fmt::format("If you grow anyway, choose {}. {}", row_words(row), detail)};
  }
  return {row_words(row) + '.', detail};
}

const char* recommendation_label(const decision& plan) {
  if (plan.conclusion == conclusion_kind::change || (plan.recommended && plan.recommended->stay))
    return "Recommended";
  return plan.conclusion == conclusion_kind::over_limit ? "Closest option"
                                                        : "Best option once that is fixed";
}

std::vector<std::string> assumption_words(const decision& plan) {
  std::vector<std::string> words{
      todays_partitioner_words(plan),
      "Adding partitions moves no existing records: a moved key's future records go to its new "
      "partition. Committed offsets stay with their partitions, even if the owner changes. New "
      "partitions start at offset 0."};
  if (plan.live && plan.live->changeover) {
    words.push_back(fmt::format(
        "The topic grew, or its producers switched partitioner, at {}. The plan leaves out the {} "
        "from before then.",
        utc_text(*plan.live->changeover),
        counted(plan.live->whole.written.records - plan.stream.total.records, "sampled record")));
  }
  if (plan.is_keyless_uneven && plan.rows.size() > 1) {
    words.emplace_back(
        "In the table of options, each row after the first simulates a sticky partitioner for the "
        "keyless records. Today's keyless records are less even than that, so those rows may be "
        "too optimistic.");
  }
  if (const auto& estimated = plan.stream.estimated) {
    words.push_back(
        fmt::format("The keys did not fit in --memory. Figures about records are exact. Key counts "
                    "marked ≈ are estimated from 1 key in {}, with 95% confidence intervals. A hot "
                    "key may have up to {} {} more than is shown.",
                    grouped(estimated->sampling_step), grouped(estimated->hot_load_error),
                    unit_of(plan.stream)));
  }
  return words;
}

std::vector<std::string> warning_words(const decision& plan) {
  const std::uint32_t most = std::ranges::max(plan.request.counts).unsigned_value();
  const auto near = [&](std::uint32_t limit, const char* kind) {
    return fmt::format(
        "{} partitions is {} the limit for a whole cluster with {} (about {}). Each replica adds "
        "to the cost.",
        grouped(most), most > limit ? "more than" : "near", kind, grouped(limit));
  };
  std::vector<std::string> words;
  for (const plan_row& row : plan.rows) {
    const bool hides_a_change =
        row.is_start && !plan.counts_from_today() && row.moved_records() > 0;
    if (!hides_a_change) continue;
    words.push_back(
        fmt::format("Changing from {} to {} moves {} of the records before any growth. The table "
                    "of options does not count those moves.",
                    shown_spec(plan.today().source.spec()), shown_spec(row.source.spec()),
                    percent(row.moved_records(), plan.stream.total.records)));
  }
  if (most >= 100'000) words.push_back(near(200'000, "ZooKeeper"));
  if (most >= 1'000'000) words.push_back(near(2'000'000, "KRaft"));
  return words;
}

std::vector<std::string> hint_words(const decision& plan) {
  std::vector<std::string> words;
  if (plan.request.key_type_is_assumed && plan.hints.all_numeric) {
    words.emplace_back(
        "every key looks numeric, and was hashed as text. If the producer sends integers, give "
        "--key-type int64 or int32. If it sends text, give --key-type string");
  }
  if (plan.request.key_type_is_assumed && plan.hints.all_records) {
    words.emplace_back(
        "every key looks like a decoded record or a wrapper, and was hashed as text. A producer of "
        "Avro hashes the "
        "encoded bytes, so export those bytes and give --key-type hex or base64. If one member is "
        "the key, give --key-member with its name. If the producer really "
        "sends this text, give --key-type string");
  }
  if (const auto encoding = plan.hints.encoding; encoding && plan.request.key_type_is_assumed) {
    words.push_back(fmt::format(
        "the keys look as if the export {}, and were hashed as they are written. If it did, give "
        "--key-type {}. If the producer sends this text, give --key-type string",
        encoding == key_type::integer_text ? "added a fraction to whole numbers"
                                           : "encoded their bytes",
        name_of(*encoding)));
  }
  if (const auto& twins = plan.hints.near_twins) {
    words.push_back(
        fmt::format("some keys differ only in case or surrounding spaces, such as {} and {}; Kafka "
                    "treats them as different keys, and so does this plan",
                    quoted_key(twins->first), quoted_key(twins->second)));
  }
  return words;
}

std::vector<std::string> breach_words(const decision& plan) {
  std::vector<std::string> words;
  for (const auto& [row, is_of_skew] : plan.breaches) {
    if (is_of_skew) {
      words.push_back(
          fmt::format("{}: busiest/mean is {}, above --max-skew {}", row_words(*row),
                      above(row->placed.busiest_over_mean(), plan.request.max_skew.value_or(0), 3),
                      plan.request.max_skew.value_or(0)));
    } else {
      const double limit = plan.request.max_moved.value_or(0);
      const bool looks_equal = percent(row->moved_share()) == percent(limit);
      words.push_back(fmt::format(
          "{}: {} of the records leave today's partition, above --max-moved {}", row_words(*row),
          looks_equal ? above(100 * row->moved_share(), 100 * limit, 2) + '%'
                      : percent(row->moved_share()),
          looks_equal ? fmt::format("{:g}%", 100 * limit) : percent(limit)));
    }
  }
  return words;
}

}  // namespace keyway
