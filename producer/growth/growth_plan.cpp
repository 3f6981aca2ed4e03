#include "growth/growth_plan.hpp"

#include <fmt/core.h>

#include "loader/equivalents.hpp"
#include "loader/instance.hpp"
#include "loader/spec.hpp"
#include "scan/watch.hpp"

namespace keyway {
namespace {

// What an `elastic` with no base is taken to have. After a growth, it is not the topic's count.
partition_count likely_base(const audit_result& written, const std::vector<growth_terms>& earlier) {
  if (const topic_writer* leader = written.leader();
      leader != nullptr && leader->count == written.count) {
    const auto base = leader->source.options().find("base");
    return leader->source.is_elastic() ? partition_count(std::stoi(base->second)) : written.count;
  }
  const std::optional<growth_terms> last = last_not_aborted(earlier);
  if (!last || !last->base || last->base > written.count.value()) return written.count;
  return partition_count(static_cast<std::int32_t>(*last->base));
}

bool places_alike(const partitioner& one, const partitioner& other, partition_count count,
                  const key_index& keys) {
  if (one.ignores_keys() || other.ignores_keys()) return one.ignores_keys() == other.ignores_keys();
  const instance first(one);
  const instance second(other);
  for (key_id id = 0; id < keys.size(); ++id) {
    const key_view key = keys.key(id);
    if (key.size() > 0 && !first.scatters(key) &&
        first.partition(key, count) != second.partition(key, count))
      return false;
  }
  return true;
}

void find_foreign_writers(growth_plan& plan, const key_index& keys) {
  const auto is_foreign = [&](const auto& each) {
    return !places_alike(plan.source, each.source, each.count, keys);
  };
  const auto name_of = [](const auto& each) {
    return fmt::format("{} on {} partitions", each.source.spec(), each.count.value());
  };
  const topic_writer* leader = plan.written.leader();
  for (const topic_writer& each : plan.written.writers) {
    // One on an earlier count may have stopped at that growth.
    const bool is_past =
        &each != leader && leader != nullptr && (each.has_ended || each.count < leader->count);
    if (is_foreign(each))
      (is_past ? plan.past_writers : plan.foreign_writers).push_back(name_of(each));
  }
  // Few keys cannot prove a partitioner, but they can rule one out.
  const std::vector<explanation>& possible = plan.written.possible;
  if (!possible.empty() && std::ranges::all_of(possible, is_foreign))
    plan.foreign_writers.push_back("something like " + name_of(possible.front()));
}

void find_ways_out(growth_plan& plan, const key_index& keys) {
  const auto [from, to] = plan.step;
  plan.elastic_spec = elastic_successor(plan.source.spec());
  if (plan.elastic_spec) append_option(*plan.elastic_spec, "base", std::to_string(from.value()));
  const std::int32_t multiple = (to.value() + from.value() - 1) / from.value() * from.value();
  if (gate_keeps_order(plan.source, {from, partition_count(multiple)}, keys))
    plan.safe_count = partition_count(multiple);
}

void find_streams(growth_plan& plan, const client& asker) {
  const auto is_internal = [](const std::string& topic) {
    return topic.ends_with("-changelog") || topic.ends_with("-repartition");
  };
  std::vector<std::string> internal = asker.all_topics();
  std::erase_if(internal, std::not_fn(is_internal));
  std::ranges::sort(internal);
  for (const live_group& group : plan.live.groups) {
    const std::size_t known = plan.streams_topics.size();
    std::ranges::copy_if(
        internal, std::back_inserter(plan.streams_topics),
        [&](const std::string& topic) { return topic.starts_with(group.name + '-'); });
    if (plan.streams_topics.size() > known || group.assignor == "stream")
      plan.streams_groups.push_back(group.name);
  }
  if (is_internal(plan.live.name) && plan.streams_topics.empty())
    plan.streams_topics.push_back(plan.live.name);
}

void ask_controller(growth_plan& plan, growing_topic& topic, bool is_external) {
  try {
    plan.is_compacted = topic.controller().topic_config(topic.name())["cleanup.policy"].find(
                            "compact") != std::string::npos;
  } catch (const admin_error& failure) {
    plan.notes.push_back(std::string(failure.what()) + ", so it may be compacted");
  }
  try {
    if (!is_external) topic.controller().try_growing(topic.name(), plan.step.to);
  } catch (const admin_error& failure) {
    plan.refusal = failure.what();
    if (failure.code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)
      *plan.refusal += "; ask for the Alter permission on it, or use --external";
  }
}

}  // namespace

bool growth_plan::is_unexplained() const noexcept {
  return !source.ignores_keys() && written.possible.empty() &&
         2 * written.unexplained.records > written.records - written.keyless.records;
}

growth_plan plan_growth(growing_topic& topic, const topic_access& records,
                        const growth_question& asked, const progress_handler& on_progress) {
  const partition_count from = records.layout().count;
  const std::vector<growth_terms> earlier = topic.growths();
  const topic_sample sample = sample_of(records, asked.sample);
  key_places seen;
  read_places(records, sample.ranges, asked.reading, on_progress, seen);
  audit_result written = audit(
      seen,
      {.count = from, .own = {partitioner(asked.spec, from)}, .has_registry = asked.has_registry});
  watch_result watched = watch_topic(records, asked.watch_time, on_progress);
  watched.topic.is_sample_whole = sample.is_whole;
  growth_plan plan{.source = partitioner(asked.spec, likely_base(written, earlier)),
                   .step = {from, asked.to},
                   .written = std::move(written),
                   .live = std::move(watched.topic),
                   .notes = std::move(watched.notes)};
  plan.moves = probe_growth(plan.source, plan.step, seen.keys());
  plan.keeps_order = gate_keeps_order(plan.source, plan.step, seen.keys());
  if (!plan.keeps_order) find_ways_out(plan, seen.keys());
  find_foreign_writers(plan, seen.keys());
  find_streams(plan, records.connection());
  ask_controller(plan, topic, asked.is_external);
  return plan;
}

}  // namespace keyway
