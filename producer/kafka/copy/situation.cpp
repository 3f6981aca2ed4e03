#include "kafka/copy/situation.hpp"

#include <fmt/core.h>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/copy/source_merge.hpp"
#include "kafka/copy/source_reader.hpp"
#include "kafka/growth/growing_topic.hpp"

namespace keyway {
namespace {

// A fetch should not bring much more than the merge can hold.
std::unique_ptr<topic_access> open_source(copy_order order) {
  const std::optional<topic_description> layout =
      client(RD_KAFKA_CONSUMER, order.config.for_connection_only()).describe(order.source);
  if (layout) {
    const std::size_t bytes = read_ahead_bytes(layout->count.unsigned_value());
    order.config.set_default("max.partition.fetch.bytes", std::to_string(bytes / 4 * 3));
  }
  std::unique_ptr<topic_access> topic = order.try_open(order.source);
  if (!topic) throw no_such_topic(order.source);
  if (topic->layout().count.value() <= most_copied_partitions) return topic;
  throw std::invalid_argument(fmt::format("topic {} has over {} partitions, which is the limit",
                                          order.source, grouped(most_copied_partitions)));
}

void add_barriers(source_facts& source, const copy_order& order) {
  std::vector<growth_terms> growths;
  try {
    if (!order.try_open(order.state_topic)) return;
    growths = growing_topic(order.open(order.source), order.state_topic, order.tell).growths();
  } catch (const std::runtime_error& failure) {
    throw_if_interrupted();
    source.unread_growths = failure.what();
  }
  const topic_description layout = source.topic->layout();
  const offset_list highest = source.topic->high_watermarks(all_partitions(layout.count));
  for (const growth_terms& growth : growths) {
    if (growth.is_of_other_topic(layout.id)) continue;
    if (growth.state.is_under_way()) {
      throw std::runtime_error(fmt::format(
          "a growth of topic {} is under way. Finish it or abort it first; keyway grow --status "
          "shows how far it is",
          order.source));
    }
    offset_list barrier = growth.state.barrier;
    if (growth.state.phase != growth_phase::sealed || growth.state.to > layout.count.value())
      continue;
    barrier.resize(highest.size());
    if (std::ranges::equal(barrier, highest, std::less_equal()))
      source.barriers.push_back(std::move(barrier));
  }
}

bool is_copy_in(const copy_state& state, const topic_access& target, const offset_list& ends) {
  const std::optional<std::string> id = target.layout().id;
  if (id && !state.target_id.empty()) return *id == state.target_id;
  return ends.size() == state.written.ends.size() &&
         std::ranges::equal(state.written.ends, ends, std::less_equal());
}

void require_same_copy(const copy_state& state, const copy_order& order,
                       const source_facts& source) {
  const auto refuse = [&](const std::string& cause) {
    throw std::runtime_error(
        fmt::format("topic {0} {1}. To start a new copy, delete {0} or choose another name",
                    order.target, cause));
  };
  if (state.source != order.source) refuse("is a copy of " + printable(state.source));
  if (order.chosen && recorded_name(*order.chosen) != state.partitioner)
    refuse("is a copy with the partitioner " + shown_spec(state.partitioner, 200));
  try {
    const std::optional<std::string> id = source.topic->layout().id;
    if (id && !state.source_id.empty() && *id != state.source_id)
      throw topic_replaced::recreated(order.source, ": it has a new id");
    if (state.next.size() > source.ends.size())
      throw topic_replaced::recreated(order.source, ": it has fewer partitions");
    require_still_held(*source.topic, ranges_from({}, state.next));
    if (!state.source_landmark.digest.empty() &&
        !is_still_there(*source.topic, state.source_landmark)) {
      order.tell(
          "cannot check that the source was not recreated since the last run: its id is "
          "not known, and no record could be compared");
    }
  } catch (const topic_replaced& failure) {
    refuse("cannot be continued, because " + std::string(failure.what()));
  }
  require_not_overtaken(*source.topic, state.next);
}

}  // namespace

// A reassignment adds replicas for a while, so the smallest number is the real one.
int source_facts::replicas() const {
  const std::vector<std::vector<std::int32_t>> all = topic->layout().replicas;
  return static_cast<int>(std::ranges::min(all, {}, std::ranges::size).size());
}

source_facts inspect_source(const copy_order& order) {
  source_facts source{.topic = open_source(order), .settings = {}};
  try {
    source.settings = admin(source.topic->config()).settings_of(order.source);
  } catch (const admin_error& failure) {
    if (failure.code != RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) throw;
    throw permission_denied(std::string(failure.what()) +
                            "; ask for the DescribeConfigs permission on it");
  }
  add_barriers(source, order);
  const std::vector<std::int32_t> partitions = all_partitions(source.topic->layout().count);
  source.starts = source.topic->offsets_at(partitions, RD_KAFKA_OFFSET_BEGINNING);
  source.ends = source.topic->known_offsets_at(partitions, RD_KAFKA_OFFSET_END);
  return source;
}

target_facts inspect_target(const copy_order& order, const source_facts& source,
                            std::optional<copy_state> stored) {
  if (stored && stored->target != order.target) {
    throw std::runtime_error(fmt::format(
        "topic {} has the progress of the copy into {}. Give each copy its own --progress-topic",
        order.progress_topic, printable(stored->target)));
  }
  target_facts target{.topic = order.try_open(order.target)};
  if (!target.topic) {
    // Only the controller can say for certain that a topic does not exist.
    if (!create_unless_present(source, order.target, order.count, first_settings(source.settings),
                               source.replicas(), true))
      return target;
    target.topic = order.open(order.target);
  }
  const partition_count count = target.topic->layout().count;
  const offset_list ends = target.topic->high_watermarks(all_partitions(count));
  const offset_list starts =
      target.topic->known_offsets_at(all_partitions(count), RD_KAFKA_OFFSET_BEGINNING);
  if (stored && !is_copy_in(*stored, *target.topic, ends)) stored.reset();
  if (const auto held = ranges_from(starts, ends); !stored && !held.empty()) {
    throw std::runtime_error(fmt::format(
        "topic {} holds other records: partition {} is not empty, and topic {} has no copy to "
        "continue. If it is a finished copy whose progress has been deleted, leave it as it is. "
        "For a "
        "new copy, choose another name",
        order.target, held.front().partition, order.progress_topic));
  }
  const std::size_t wanted =
      stored && count == order.count ? stored->written.ends.size() : order.count.unsigned_value();
  if (wanted != ends.size()) {
    throw std::runtime_error(
        fmt::format("topic {0} has {1} partitions, but the copy is for {2}. Choose another name, "
                    "or delete {0} if nothing uses it",
                    order.target, count.value(), wanted));
  }
  if (stored) require_same_copy(*stored, order, source);
  target.earlier = std::move(stored);
  return target;
}

void refuse_other_records(const copy_order& order, const std::string& evidence) {
  throw std::runtime_error(fmt::format(
      "topic {0} holds other records: {1}. A copy needs a topic that nothing else writes to until "
      "the copy is finished. Choose another name, or delete {0}",
      order.target, evidence));
}

bool create_unless_present(const source_facts& source, const std::string& topic,
                           partition_count count, const setting_list& settings, int replicas,
                           bool only_validates) {
  try {
    admin(source.topic->current_config())
        .create_topic(topic, count, settings, replicas, only_validates);
    return false;
  } catch (const admin_error& failure) {
    if (failure.code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) return true;
    if (failure.code != RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) throw;
    throw permission_denied(std::string(failure.what()) +
                            "; ask for the Create permission on it, or have it created for you");
  }
}

}  // namespace keyway
