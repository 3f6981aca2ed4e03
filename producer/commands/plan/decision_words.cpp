#include "commands/plan/decision_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "commands/plan/group_words.hpp"
#include "commands/plan/live_words.hpp"

namespace keyway {
namespace {

const char* unit_of(const stream_summary& stream) {
  return stream.weighs_bytes ? "bytes" : "records";
}

std::string hot_key_words(const stream_summary& stream, std::size_t at) {
  const hot_key& hot = stream.hottest[at];
  return fmt::format("{} ({} of {})", quoted_key(hot.label()),
                     percent(hot.size.load, stream.total.load), unit_of(stream));
}

std::string criterion_words(criterion reason, const decision& made) {
  const bool has_groups = !made.asked.groups.empty();
  switch (reason) {
    case criterion::keeps_keys_together:
      return "keeping each key on one partition";
    case criterion::headroom:
      return "headroom for " +
             counted(made.asked.count_for_headroom().unsigned_value(), "consumer");
    case criterion::thresholds:
      return "your " + limit_flags(made.asked, "and");
    case criterion::capacity:
      return "leaving no partition too much for one consumer";
    case criterion::order:
      return made.stream.distinct_keys == 0 ? "needing no drain" : "keeping order";
    case criterion::balance:
      return has_groups ? "the busiest consumer's load" : "the busiest partition's load";
    case criterion::even_division:
      return "even division among the consumers";
    default:
      return "the records moved";
  }
}

std::string criteria_words(const std::vector<criterion>& reasons, const decision& made) {
  std::vector<std::string> words;
  words.reserve(reasons.size());
  for (const criterion reason : reasons) words.push_back(criterion_words(reason, made));
  return listed(words);
}

std::string load_words(const decision& made, const plan_row& row) {
  const plan_row& today = made.today();
  if (row.groups.empty()) {
    return fmt::format("The busiest partition gets {} of the {}, against {} today.",
                       percent(row.placed.busiest_share()), unit_of(made.stream),
                       percent(today.placed.busiest_share()));
  }
  std::string words;
  for (std::size_t at = 0; at < row.groups.size(); ++at) {
    const std::uint32_t members = made.asked.groups[at].shape.members;
    words += fmt::format(
        "{}In {}, the busiest gets {} of the {}, against {} today, and the partitions {}.",
        at == 0 ? "" : " ", group_words(made.asked.groups[at]), busiest_words(row.groups[at]),
        unit_of(made.stream), busiest_words(today.groups[at]),
        row.placed.count().unsigned_value() % members == 0 ? "divide evenly"
                                                           : "do not divide evenly");
  }
  return words;
}

std::string move_words(const decision& made, const plan_row& row) {
  const std::uint64_t all = made.stream.total.records;
  std::string words;
  if (row.placed.unordered_records > 0) {
    words = percent(row.placed.unordered_records, all) +
            " of records are of keys that lose their order for good. ";
  }
  if (!row.placed.moved_from_today || made.stream.distinct_keys == 0)
    return words + "No key's order is at stake after that.";
  if (row.moved_records() == 0) {
    words += words.empty() ? "None of these keys moves" : "No other key moves";
    return words + (row.can_keep_order || row.placed.unordered_records > 0
                        ? "."
                        : ", but other keys could, and between old partitions.");
  }
  words += percent(row.moved_records(), all) + " of all records" +
           (made.stream.keyless.records > 0 ? ", counting those without a key," : "") +
           " are of keys that move";
  if (row.can_keep_order) {
    return words +
           ", all to new partitions, so order can be kept: consumers must read the old partitions' "
           "backlog before they start on the new ones, which keyway grow sees to.";
  }
  return words +
         ". Keys can move between old partitions, so order can be kept only by stopping the "
         "producers until the consumers have caught up.";
}

std::string keeping_up_words(const decision& made, const plan_row& row) {
  std::string words;
  for (std::size_t at = 0; at < row.groups.size(); ++at) {
    const std::optional<group_capacity>& capacity = row.groups[at].capacity;
    if (!capacity || capacity->consumers_behind == 0) continue;
    const auto needed = capacity->consumers_needed;
    words += fmt::format(
        " There, {} still falls behind, {}.", group_words(made.asked.groups[at]),
        needed ? "until it has " + counted(*needed, "consumer") : "with any number of consumers");
  }
  return words;
}

std::string hottest_key_words(const decision& made, std::size_t at) {
  const verdict& found = made.skew;
  const hot_key& hot = made.stream.hottest[at];
  return fmt::format(
      "The hottest key, {}, has {} of the {}{}. Beyond {} it alone decides the busiest partition's "
      "load.",
      quoted_key(hot.label()), percent(hot.size.load, made.stream.total.load), unit_of(made.stream),
      found.floor > 1 ? fmt::format(", so no hash can give less than {:.3f}", found.floor) : "",
      counted(found.useful_partitions, "partition"));
}

std::string hot_keys_headline(const decision& made) {
  std::vector<std::string> names;
  for (const std::size_t at : made.skew.hot_keys) {
    if (names.size() < 3) names.push_back(hot_key_words(made.stream, at));
  }
  if (made.skew.hot_keys.size() > names.size()) names.emplace_back("others");
  return fmt::format("Hot key{}: {}.", names.size() == 1 ? "" : "s", listed(names));
}

std::string todays_partitioner_words(const decision& made) {
  const partitioner& today = made.today().source;
  const std::string name = shown_spec(today.spec());
  if (!made.is_writer_known()) {
    return "No one known partitioner places all of this topic's keys. Each row after the first is "
           "what would happen if every producer took its partitioner.";
  }
  if (today.is_elastic() && !partitioner_spec::parse(today.spec()).options.contains("base")) {
    return fmt::format(
        "This assumes that producers use {} today, and adopt elastic at {} partitions. If they use "
        "elastic already, give its base, "
        "as in elastic:base=N: a changed base moves most keys.",
        today.options().at("function"), today.options().at("base"));
  }
  if (made.live && made.live->writer == writer_basis::found)
    return fmt::format("An audit of the sample shows that producers use {} today.", name);
  std::string assumed = fmt::format("This assumes that producers use {} today.", name);
  if (made.live) return assumed + " The sample does not contradict that, but cannot prove it.";
  if (made.asked.from_spec) return assumed;
  return assumed +
         " Java's default is murmur2 and librdkafka's is crc32: give yours as the first "
         "--partitioner.";
}

finding_words chance_words(const decision& made, const std::string& figures) {
  const verdict& found = made.skew;
  if (found.skew > found.ideal.high + 0.0005) {
    return {"No clear skew beyond chance.",
            figures + (made.stream.keyless.records > 0
                           ? " That leaves out the runs of keyless records, which add a little."
                           : " This is above that, but by too little to blame the hash.")};
  }
  return {"No skew beyond chance.",
          figures + (found.skew < notable_skew
                         ? ""
                         : " Another hash would only be another roll of the dice.")};
}

finding_words few_keys_words(const decision& made, const std::string& figures) {
  if (made.skew.skew <= made.skew.ideal.high + 0.0005) {
    return {"There are too few keys or records to fill the partitions evenly.",
            figures + " No key stands out from the others."};
  }
  return {"The keys are few, and share partitions more than a hash usually makes them.", figures};
}

// With as many decimals as it takes to show that it is above the limit.
std::string above(double value, double limit, int decimals) {
  while (decimals < 12 && value - limit < std::pow(10.0, -decimals)) ++decimals;
  return fmt::format("{:.{}f}", value, decimals);
}

}  // namespace

std::string limit_flags(const question& asked, const char* conjunction) {
  if (asked.max_skew && asked.max_moved)
    return fmt::format("--max-skew {} --max-moved", conjunction);
  return asked.max_skew ? "--max-skew" : "--max-moved";
}

const char* cause_name(const decision& made) noexcept {
  constexpr std::array names{"chance",  "poor_hash",    "hot_keys", "keyless_runs",
                             "no_keys", "grouped_keys", "few_keys"};
  if (made.skew.cause != skew_cause::misplaced)
    return names[static_cast<std::size_t>(made.skew.cause)];
  if (made.is_idle_since_growth) return trouble_name(trouble::stale_count);
  return trouble_name(
      std::ranges::find_if(made.findings, is_misplacement, &live_finding::cause)->cause);
}

std::string row_words(const plan_row& row) {
  return counted(row.placed.count().unsigned_value(), "partition") +
         (row.is_as_written ? " as written" : " under " + shown_spec(row.source.spec()));
}

finding_words verdict_words(const decision& made) {
  const verdict& found = made.skew;
  std::string figures =
      fmt::format("At {}, the busiest has {:.3f} times the mean{}.", row_words(made.today()),
                  found.skew, found.hottest || made.live ? "" : ", by simulation");
  std::string limits;
  if (found.hottest) {
    figures += fmt::format(
        " On the same keys an ideal hash typically gives {:.3f}, and 99 times in 100 at most "
        "{:.3f}.",
        found.ideal.typical, found.ideal.high);
    limits = ' ' + hottest_key_words(made, *found.hottest);
  }
  switch (found.cause) {
    case skew_cause::misplaced:
      return {made.is_idle_since_growth
                  ? "The records were written for fewer partitions than the topic has."
                  : "The producers' choice of partitions causes the skew.",
              figures};
    case skew_cause::no_keys:
      return {"Keys do not decide where these records go.",
              figures + " No hash or count changes that by much."};
    case skew_cause::poor_hash:
      return {"A poor hash for these keys.",
              figures + " Chance does not explain the rest." + limits,
              "Compare --partitioner murmur2 or xxh3, on the whole key."};
    case skew_cause::grouped_keys:
      return {"Keys that are kept together cause the skew.",
              figures +
                  " That is for whole keys: those that share a hashed part or a pin act as one hot "
                  "key, which no count can fix.",
              "Share a large tenant's keys among partitions with pin=PREFIX*@A-B, which keeps each "
              "key's order but not the tenant's."};
    case skew_cause::keyless_runs:
      return {"Keyless or spread records cause the skew, and the hash does not.",
              figures +
                  (made.is_misplaced() || made.is_keyless_uneven
                       ? ""
                       : " Keyless records come in runs, which even out over a longer stream.") +
                  limits};
    case skew_cause::few_keys:
      return few_keys_words(made, figures);
    case skew_cause::chance: {
      finding_words words = chance_words(made, figures);
      words.detail += limits;
      return words;
    }
    case skew_cause::hot_keys:
      break;
  }
  return {hot_keys_headline(made),
          (found.floor > 1 ? "A key stays on one partition, so no count and no hash can fix this. "
                           : "It shares its partition with other keys. ") +
              figures + limits};
}

std::string remedy_words(const decision& made, const remedy& each) {
  const std::uint64_t all = made.stream.total.records;
  std::string words = fmt::format(
      "At {} partitions, {} gives a busiest/mean of {:.3f}; another count needs other rules.",
      made.asked.counts.front().value(), each.spread_keys.empty() ? "pinning" : "spreading",
      each.skew);
  if (!each.spread_keys.empty()) {
    words +=
        fmt::format(" It gives up order for {}, with {} of records.",
                    counted(each.spread_keys.size(), "key"), percent(each.spread_records, all));
  }
  if (each.pinned_records > 0) {
    words += fmt::format(
        " The pinned keys, with {} of records, move once, and keep their order after that.",
        percent(each.pinned_records, all));
  }
  return words;
}

finding_words recommendation_words(const decision& made, const recommendation& best) {
  const plan_row& row = made.rows[best.row];
  std::string detail =
      load_words(made, row) + keeping_up_words(made, row) + ' ' + move_words(made, row);
  if (best.options > 1 && !best.narrowed_by.empty()) {
    detail += fmt::format(" Among {}, it wins on {}.", counted(best.options, "option"),
                          criteria_words(best.narrowed_by, made));
  }
  if (!best.unmet.empty())
    detail += fmt::format(" It falls short on {}.", criteria_words(best.unmet, made));
  if (!row.is_todays_partitioner || row.source.is_elastic()) {
    detail +=
        fmt::format(" Every producer of the topic, and of topics joined with it, must {}.",
                    row.is_start ? "change at the same time" : "use it before the topic grows");
  }
  if (best.stay && row.is_start) {
    return {fmt::format("Stay with {}, as the change evens the load little or not at all.",
                        shown_spec(made.today().source.spec())),
            fmt::format("If you change anyway, take {}. {}", row_words(row), detail)};
  }
  if (best.stay) {
    return {fmt::format("Stay at {}, as growing helps little or not at all.",
                        counted(made.asked.counts.front().unsigned_value(), "partition")),
            fmt::format("If you grow anyway, take {}. {}", row_words(row), detail)};
  }
  return {row_words(row) + '.', detail};
}

const char* recommendation_label(const decision& made) {
  const conclusion_kind kind = conclude(made);
  if (kind == conclusion_kind::change || (made.recommended && made.recommended->stay))
    return "Recommended";
  return kind == conclusion_kind::over_limit ? "Closest option" : "Best option after that";
}

std::vector<std::string> assumption_words(const decision& made) {
  std::vector<std::string> words{todays_partitioner_words(made),
                                 "Growth moves no existing backlog: records and committed offsets "
                                 "stay on their partitions, and new partitions start at offset 0."};
  if (made.live && made.live->changeover) {
    words.push_back(fmt::format(
        "The topic grew, or its producers changed, at {}. The {} before that are left out.",
        utc_text(*made.live->changeover),
        counted(made.live->whole.written.records - made.stream.total.records, "sampled record")));
  }
  if (made.is_keyless_uneven && made.rows.size() > 1) {
    words.emplace_back(
        "Each row after the first simulates a sticky partitioner for the keyless records. Today's "
        "are less even, so those rows may not come true.");
  }
  if (const auto& estimated = made.stream.estimated) {
    words.push_back(
        fmt::format("The keys did not fit in --memory. Record figures are exact. Key counts, "
                    "marked ≈, are estimates from 1 key in {}, "
                    "with 95% intervals; and a hot key may have up to {} {} more than is shown.",
                    grouped(estimated->sampling_step), grouped(estimated->hot_load_error),
                    unit_of(made.stream)));
  }
  return words;
}

std::vector<std::string> warning_words(const decision& made) {
  const std::uint32_t most = std::ranges::max(made.asked.counts).unsigned_value();
  const auto near = [&](std::uint32_t limit, const char* kind) {
    return fmt::format(
        "{} partitions is {} what a whole cluster holds with {} (about {}), and each replica adds "
        "to the cost.",
        grouped(most), most > limit ? "more than" : "near", kind, grouped(limit));
  };
  std::vector<std::string> words;
  for (const plan_row& row : made.rows) {
    const bool hides_a_change =
        row.is_start && !made.counts_from_today() && row.moved_records() > 0;
    if (!hides_a_change) continue;
    words.push_back(
        fmt::format("Changing from {} to {} moves {} of records before any growth, which its rows "
                    "above leave out.",
                    shown_spec(made.today().source.spec()), shown_spec(row.source.spec()),
                    percent(row.moved_records(), made.stream.total.records)));
  }
  if (most >= 100'000) words.push_back(near(200'000, "ZooKeeper"));
  if (most >= 1'000'000) words.push_back(near(2'000'000, "KRaft"));
  return words;
}

std::vector<std::string> hint_words(const decision& made) {
  std::vector<std::string> words;
  if (made.asked.key_type_is_assumed && made.hints.all_numeric) {
    words.emplace_back(
        "every key looks numeric, and was hashed as text; if the producer sends integers, give "
        "--key-type int64 or int32, and if it sends text, --key-type string");
  }
  if (made.asked.key_type_is_assumed && made.hints.all_records) {
    words.emplace_back(
        "every key looks like a decoded Avro record, and was hashed as text; a producer hashes the "
        "encoded bytes, so export those and give --key-type hex or base64, or give --key-type "
        "string if it sends this text");
  }
  if (const auto& twins = made.hints.near_twins) {
    words.push_back(
        fmt::format("some keys differ only in case or surrounding spaces, such as {} and {}; Kafka "
                    "treats them as different keys, and so does this plan",
                    quoted_key(twins->first), quoted_key(twins->second)));
  }
  return words;
}

std::vector<std::string> breach_words(const decision& made) {
  std::vector<std::string> words;
  for (const auto& [row, is_of_skew] : breaches_of(made)) {
    if (is_of_skew) {
      words.push_back(
          fmt::format("{}: busiest/mean is {}, above --max-skew {}", row_words(*row),
                      above(row->placed.busiest_over_mean(), made.asked.max_skew.value_or(0), 3),
                      made.asked.max_skew.value_or(0)));
    } else {
      const double limit = made.asked.max_moved.value_or(0);
      const bool looks_equal = percent(row->moved_share()) == percent(limit);
      words.push_back(fmt::format(
          "{}: {} of records leave today's partition, above --max-moved {}", row_words(*row),
          looks_equal ? above(100 * row->moved_share(), 100 * limit, 2) + '%'
                      : percent(row->moved_share()),
          looks_equal ? fmt::format("{:g}%", 100 * limit) : percent(limit)));
    }
  }
  return words;
}

}  // namespace keyway
