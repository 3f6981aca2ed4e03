#include <fmt/core.h>

#include "base/calendar.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "commands/repartition/copy_reports.hpp"

namespace keyway {
namespace {

std::string size_and_time(const copy_subject& subject) {
  const auto& [order, source, plan, flags] = subject;
  return fmt::format(
      "{}{}{} to copy, with about {} of keys and values. That takes roughly {}{}.",
      plan.earlier_records > 0
          ? "Earlier runs have copied " + counted(plan.earlier_records, "record") + ". "
          : "",
      plan.is_sample_whole ? "There " + std::string(plan.records == 1 ? "is " : "are ")
                           : "There are up to ",
      counted(plan.records, "record"), bytes_text(plan.bytes),
      duration_text(std::max(plan.seconds, 1.0)),
      order.bytes_a_second ? "" : ", if the cluster takes 50 MiB a second");
}

std::string sampled_keys_text(const copy_subject& subject) {
  const auto& [order, source, plan, flags] = subject;
  const char* sample = plan.is_sample_whole ? "the topic" : "the sample";
  std::string text;
  if (const std::size_t split = plan.written.split.size(); split > 0) {
    text += paragraph(
        fmt::format("In {}, {} on several partitions. The copy orders such a key's records by {}.",
                    sample, counted(split, "key") + (split == 1 ? " is" : " are"),
                    source.barriers.empty() ? "timestamp"
                                            : "the recorded barrier, and otherwise by timestamp"));
  }
  if (source.settings.is_compacted() && plan.is_sample_whole && plan.keys_only_on_former > 0) {
    text += paragraph(fmt::format(
        "Up to {} only on a former partition. Such keys may have been deleted since, but would be "
        "alive in the copy.",
        counted(plan.keys_only_on_former, "key") +
            (plan.keys_only_on_former == 1 ? " is" : " are")));
  }
  return text;
}

std::string planned_groups_text(const copy_plan& plan) {
  if (plan.groups.empty()) return "";
  table rows("lrrl");
  rows.add({"group", "members", "lag", "offsets on the copy"});
  for (const reading_group& group : plan.groups) {
    const bool is_running = group.members.value_or(0) > 0;
    const char* when = is_running ? "set, once you have stopped it" : "set";
    rows.add({shown_key(group.name), group.members ? grouped(*group.members) : "?",
              grouped(group.lag), group.is_moved ? when : "none"});
  }
  return '\n' + rows.text();
}

std::string moved_groups_text(const finished_copy& done) {
  std::string text;
  for (const moved_group& group : done.groups) {
    text += paragraph(
        group.has_gone_on
            ? fmt::format(
                  "Group {} was moved earlier, and has been started since. Its offsets were "
                  "left as they are.",
                  shown_key(group.name))
            : fmt::format("Group {} has its offsets on the copy. It skips nothing, has {} to read, "
                          "and will see {} again.",
                          shown_key(group.name), counted(group.unread, "new record"),
                          group.repeats == 0 ? "none" : grouped(group.repeats)));
  }
  return text;
}

}  // namespace

std::string copy_plan_text(const copy_subject& subject) {
  const auto& [order, source, plan, flags] = subject;
  const std::optional<partitioner>& today = plan.partitioners.today;
  const auto skew = [&](const std::vector<std::uint64_t>& loads) {
    return subject.plan.written.records == 0 ? "-"
                                             : fmt::format("{:.3f}", busiest_over_mean(loads));
  };
  table rows("llrlr");
  rows.add({"", "topic", "partitions", "partitioner", "busiest/mean"});
  const bool is_known = order.source_partitioner || plan.written.leader() != nullptr;
  rows.add({"from", order.source, grouped(plan.loads_before.size()),
            today && is_known ? shown_spec(today->spec()) : "unknown", skew(plan.loads_before)});
  rows.add({"into", order.target, grouped(plan.loads_after.size()),
            shown_spec(plan.partitioners.placer.spec()), skew(plan.loads_after)});
  std::string text = rows.text() + '\n' + paragraph(size_and_time(subject)) +
                     sampled_keys_text(subject) + planned_groups_text(plan) + "\nCautions:\n";
  for (const std::string& caution : copy_cautions(subject))
    text += list_item("-", printable(caution));
  text += "\nSteps:\n";
  for (int number = 0; const std::string& step : copy_steps(subject))
    text += list_item(fmt::format("{}.", ++number), step);
  return text + '\n';
}

std::string copy_outcome_text(const copy_subject& subject, const finished_copy& done,
                              const config_lines& config) {
  const copy_order& order = subject.order;
  const copy_state& state = done.state;
  std::string text = paragraph(fmt::format(
      "Topic {} has all {} that topic {} had at {}. They were read back: each is there once, "
      "unchanged, and in the order in which it was copied.",
      order.target, counted(state.written.records, "record"), order.source,
      utc_text(state.whole_at)));
  for (const std::string& note : outcome_notes(subject, done)) text += paragraph(printable(note));
  text += moved_groups_text(done) + '\n' +
          producer_config_text(done.partitioners.placer.spec(), config) + '\n';
  if (done.has_problem()) return text;
  return text + paragraph(fmt::format("Start the consumers and the producers on {}. Then run this "
                                      "command once more, to see whether "
                                      "a producer was left on {}. After that, and once every group "
                                      "has been moved, you can delete "
                                      "topic {}.",
                                      order.target, order.source, order.progress_topic));
}

}  // namespace keyway
