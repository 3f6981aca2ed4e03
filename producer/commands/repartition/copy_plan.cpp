#include "commands/repartition/copy_plan.hpp"

#include <numeric>

#include "findings/writers.hpp"
#include "kafka/copy/group_move.hpp"
#include "kafka/copy/key_order.hpp"
#include "kafka/copy/parcel.hpp"
#include "kafka/copy/source_reader.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

std::optional<partitioner> todays_partitioner(const copy_order& order,
                                              const audit_result& written) {
  if (order.source_partitioner) return order.source_partitioner;
  const todays_writer writer = find_todays_writer(written, partitioner("murmur2"));
  if (writer.basis == writer_basis::unknown && written.leader() == nullptr) return std::nullopt;
  partitioner found(writer.spec.value_or("murmur2"));
  return found.key_decides() ? std::optional(found) : std::nullopt;
}

// The options of a grown `elastic`, and any rules, are for the old topic's partitions.
bool suits_any_count(const partitioner& source) {
  return !source.is_elastic() && source.rules().empty();
}

void add_loads(copy_plan& plan, const key_places& places, const copy_order& order) {
  const copy_router router(plan.partitioners.placer, order.count);
  const key_homes homes(plan.partitioners.today, plan.written.count);
  plan.loads_before.resize(plan.written.count.unsigned_value());
  plan.loads_after.resize(router.partitions());
  std::vector<bool> was_at_home(places.keys().size());
  for (const key_place& place : places.all()) {
    const key_view key = places.keys().key(place.key);
    plan.loads_before.at(static_cast<std::size_t>(place.partition)) += place.records;
    plan.loads_after[router.partition_for(key, place.partition)] += place.records;
    if (!key.is_null() && homes.is_at_home(key, place.partition)) was_at_home[place.key] = true;
  }
  if (plan.partitioners.today)
    plan.keys_only_on_former = static_cast<std::uint64_t>(std::ranges::count(was_at_home, false));
}

void add_size(copy_plan& plan, const key_places& places, const copy_order& order,
              const source_facts& source, const offset_list& from) {
  // This is a modest rate for one copy, with its check, on a cluster that has other work.
  constexpr double usual_bytes_a_second = 50 << 20;
  std::uint64_t sampled_bytes = 0;
  for (const key_place& place : places.all()) sampled_bytes += place.bytes;
  const std::uint64_t offsets = offsets_in(ranges_from(from, source.ends));
  plan.records = plan.is_sample_whole
                     ? plan.written.records - std::min(plan.written.records, plan.earlier_records)
                     : offsets;
  const double bytes =
      share_of(sampled_bytes, plan.written.records) * static_cast<double>(plan.records);
  plan.bytes = static_cast<std::uint64_t>(bytes);
  // The check runs at four times the rate.
  const double rate = 0.8 * static_cast<double>(order.bytes_a_second.value_or(UINT64_MAX));
  plan.seconds = bytes / std::min(rate, usual_bytes_a_second);
}

// The sample's sizes are before compression, so this errs on the safe side.
std::uint64_t retention_needed(const copy_plan& plan, const source_facts& source) {
  const std::int64_t limit = number_setting(source.settings, "retention.bytes");
  const auto largest = [&](const std::vector<std::uint64_t>& loads) {
    return share_of(std::ranges::max(loads), plan.written.records) *
           static_cast<double>(plan.bytes);
  };
  const double growth = largest(plan.loads_after) / largest(plan.loads_before);
  const auto policy = source.settings.effective.find("cleanup.policy");
  const bool deletes = policy != source.settings.effective.end() && policy->second != "compact";
  if (limit < 0 || !deletes || largest(plan.loads_after) <= static_cast<double>(limit) ||
      growth <= 1)
    return 0;
  return static_cast<std::uint64_t>(1.2 * largest(plan.loads_after));
}

void add_reading_groups(copy_plan& plan, const copy_order& order, const source_facts& source) {
  plan.conditions = conditions_of(*source.topic, order.state_topic);
  for (const topic_group& group : groups_of(*source.topic, plan.written.count).survey().readers) {
    offset_list next = source.starts;
    std::ranges::transform(next, group.commits, next.begin(), std::ranges::max);
    plan.groups.push_back(
        {.name = group.name,
         .members = group.members ? std::optional(group.members->names.size()) : std::nullopt,
         .lag = offsets_in(ranges_from(next, source.ends)),
         .is_moved = order.groups.contains(group.name)});
  }
}

std::vector<std::string> settings_that_differ(const source_facts& source,
                                              const topic_access& target) {
  const topic_settings own = admin(target.config()).settings_of(target.name());
  const setting_list replaced = filling_settings(own);
  std::vector<std::string> names;
  for (const auto& [name, value] : source.settings.effective) {
    const auto other = own.effective.find(name);
    if (other != own.effective.end() && other->second != value && !replaced.contains(name))
      names.push_back(name);
  }
  if (std::ssize(target.layout().replicas.front()) != source.replicas())
    names.emplace_back("the replication factor");
  return names;
}

}  // namespace

copy_plan plan_copy(const copy_order& order, const source_facts& source, const target_facts& target,
                    const sampling& sample) {
  std::vector<partitioner> own;
  if (order.source_partitioner) own.push_back(*order.source_partitioner);
  audited_sample audited =
      audit_newest(*source.topic, order.state_topic, std::move(own), sample, order.on_progress);
  bool is_guess = false;
  const auto find = [&]() -> copy_partitioners {
    const std::optional<partitioner> today = todays_partitioner(order, audited.written);
    if (order.chosen) return {.placer = *order.chosen, .today = today};
    const bool keeps_todays = today && suits_any_count(*today);
    is_guess = !keeps_todays || (!order.source_partitioner && audited.written.leader() == nullptr);
    return {.placer = keeps_todays ? *today : partitioner("murmur2"), .today = today};
  };
  copy_plan plan{.partitioners = partitioners_for(order, target.earlier, find),
                 .is_partitioner_a_guess = is_guess,
                 .written = std::move(audited.written),
                 .is_sample_whole = audited.is_whole,
                 .earlier_records = target.earlier ? target.earlier->written.records : 0};
  add_loads(plan, *audited.places, order);
  add_size(plan, *audited.places, order, source,
           target.earlier ? target.earlier->next : source.starts);
  if (!target.earlier) plan.retention_needed = retention_needed(plan, source);
  if (order.source_partitioner)
    plan.likelier_writer = find_todays_writer(plan.written, *order.source_partitioner).spec;
  static_cast<void>(groups_to_move(*source.topic, order));
  add_reading_groups(plan, order, source);
  if (target.topic && !target.earlier)
    plan.other_settings = settings_that_differ(source, *target.topic);
  return plan;
}

double busiest_over_mean(const std::vector<std::uint64_t>& loads) {
  return share_of(std::ranges::max(loads), std::reduce(loads.begin(), loads.end())) *
         static_cast<double>(loads.size());
}

}  // namespace keyway
