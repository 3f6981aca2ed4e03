#include "commands/repartition/copy_reports.hpp"

namespace keyway {
namespace {

json common_fields(const copy_subject& subject, const copy_partitioners& partitioners,
                   const config_lines& config) {
  const copy_order& order = subject.order;
  return {{"topic", order.source},
          {"into", order.target},
          {"from", subject.plan.written.count.value()},
          {"partitions", order.count.value()},
          {"partitioner", partitioners.placer.spec()},
          {"current_partitioner", partitioners.today ? json(partitioners.today->spec()) : json()},
          {"progress_topic", order.progress_topic},
          {"config", config_fields(config)},
          {"cautions", copy_cautions(subject)}};
}

json sample_load(const std::vector<std::uint64_t>& loads, bool has_records) {
  return {{"records_per_partition", loads},
          {"busiest_over_mean", has_records ? json(rounded(busiest_over_mean(loads))) : json()}};
}

}  // namespace

std::string copy_plan_json(const copy_subject& subject, const config_lines& config) {
  const copy_plan& plan = subject.plan;
  json groups = json::array();
  for (const reading_group& group : plan.groups) {
    groups.push_back({{"name", group.name},
                      {"members", or_null(group.members)},
                      {"lag", group.lag},
                      {"is_moved", group.is_moved}});
  }
  json object = common_fields(subject, plan.partitioners, config);
  object.update({{"records", plan.records},
                 {"earlier_records", plan.earlier_records},
                 {"bytes", plan.bytes},
                 {"seconds", rounded(plan.seconds)},
                 {"sample_is_whole", plan.is_sample_whole},
                 {"before", sample_load(plan.loads_before, plan.written.records > 0)},
                 {"after", sample_load(plan.loads_after, plan.written.records > 0)},
                 {"split_keys", plan.written.split.size()},
                 {"groups", std::move(groups)},
                 {"steps", copy_steps(subject)}});
  return dump(object);
}

std::string copy_outcome_json(const copy_subject& subject, const finished_copy& done,
                              const config_lines& config) {
  const copy_state& state = done.state;
  json groups = json::array();
  for (const moved_group& group : done.groups) {
    const auto if_set = [&](std::uint64_t count) {
      return group.has_gone_on ? json() : json(count);
    };
    groups.push_back({{"name", group.name},
                      {"unread", if_set(group.unread)},
                      {"repeats", if_set(group.repeats)}});
  }
  const bool counts_former = done.partitioners.today && subject.source.settings.is_compacted();
  json object = common_fields(subject, done.partitioners, config);
  object.update(
      {{"records", state.written.records},
       {"earlier_records", done.earlier_records},
       {"whole_at", state.whole_at},
       {"aborted_records", state.aborted_records},
       {"split_keys", state.keys.split},
       {"keys_ordered_by_timestamp", state.keys.ordered_by_time},
       {"keys_only_on_former_partition", counts_former ? json(state.keys.only_on_former) : json()},
       {"key_counts_are_estimates", state.keys.is_estimate},
       {"records_out_of_time_order", state.late.count},
       {"records_left_behind", done.records_left_behind},
       {"groups", std::move(groups)},
       {"problems", outcome_problems(subject, done)},
       {"notes", outcome_notes(subject, done)}});
  return dump(object);
}

}  // namespace keyway
