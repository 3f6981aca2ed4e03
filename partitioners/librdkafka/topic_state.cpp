#include "librdkafka/topic_state.hpp"

#include <array>
#include <cstdio>
#include <thread>
#include <utility>

namespace keyway {
namespace {

struct availability {
  topic_state* state;
  const partition_request* request;

  static int of(const void* context, std::int32_t partition) noexcept {
    const auto& self = *static_cast<const availability*>(context);
    return self.state->has_leader(*self.request, partition) ? 1 : 0;
  }
};

bool is_decided_by_key(const keyway_plugin& plugin, const void* instance) noexcept {
  const std::uint32_t traits = plugin.traits == nullptr ? 0 : plugin.traits(instance);
  return (traits & KEYWAY_TRAIT_KEY_DECIDES) != 0 &&
         (plugin.scatters == nullptr || (traits & KEYWAY_TRAIT_SCATTERS_ONLY_EMPTY) != 0);
}

}  // namespace

topic_state::topic_state(const producer_context& context, std::string name)
    : context_(context),
      name_(std::move(name)),
      covered_(context.config->covers(name_)),
      host_{.struct_size = sizeof(keyway_host),
            .seed = fresh_seed(),
            .context = this,
            .now_ms = wall_clock_ms,
            .log =
                [](void* state, int level, const char* message) {
                  const auto& self = *static_cast<topic_state*>(state);
                  self.context_.log->write(level, self.name_, message);
                }},
      host_null_keys_(host(host_), context.placement->sticky_span_ms) {
  if (!covered_) return;
  try {
    instance_.emplace(*context.plugin, host_, name_, context.config->settings_for(name_));
    if (is_decided_by_key(*context.plugin, instance_->get())) {
      by_key_ = context.plugin->partition;
      by_key_instance_ = instance_->get();
      static constexpr key_placers by_plugin = key_placers::all(place_by_plugin);
      if (shortcut_of != nullptr) shortcut_ = shortcut_of(instance_->get());
      if (shortcut_.placers == nullptr) shortcut_ = {.placers = &by_plugin, .self = this};
    }
  } catch (const std::exception& failure) {
    fault_ = std::string(context.plugin->name) + " fails every record: " + failure.what();
  }
}

std::int32_t topic_state::partition(const partition_request& request,
                                    std::int64_t record_size) noexcept {
  if (partitioned_handle_.load(std::memory_order_relaxed) != request.topic) {
    partitioned_handle_ = request.topic;
  }
  const availability leaders{.state = this, .request = &request};
  const keyway_record rest{.struct_size = sizeof(keyway_record),
                           .size = record_size,
                           .context = &leaders,
                           .is_available = availability::of};
  if (!covered_) return place_as_host(request, rest);
  if (!instance_) {
    context_.log->write(KEYWAY_LOG_ERROR, name_, fault_);
    return request.count;
  }
  const partition_count count(instance_->held(request.count));
  if (by_key_ != nullptr && !instance_->is_held() && shortcut_handle_ != request.topic)
    shortcut_handle_ = request.topic;
  const partition_id chosen(
      context_.plugin->partition(instance_->get(), static_cast<const std::uint8_t*>(request.key),
                                 request.key_size, count.value(), &rest));
  if (count.contains(chosen)) [[likely]] {
    return chosen.value();
  }
  report_out_of_range(chosen, count);
  return request.count;
}

std::int32_t topic_state::place_by_plugin(const void* self, const std::uint8_t* key,
                                          std::size_t size, std::int32_t count) noexcept {
  const auto& topic = *static_cast<const topic_state*>(self);
  const partition_id chosen(topic.by_key_(topic.by_key_instance_, key, size, count, &plain_record));
  if (partition_count(count).contains(chosen)) [[likely]] {
    return chosen.value();
  }
  topic.report_out_of_range(chosen, partition_count(count));
  return count;
}

// librdkafka starts to place records a moment before it knows the leaders of all new partitions. A
// burst would then go to the first few. So we wait briefly for the rest, once for each count.
bool topic_state::has_leader(const partition_request& request, std::int32_t partition) noexcept {
  using clock = std::chrono::steady_clock;
  while (context_.api->topic_partition_available(request.topic, partition) == 0) {
    if (settling_count_.exchange(request.count) != request.count) {
      settled_at_ = clock::now() + std::chrono::milliseconds(100);
    }
    if (clock::now() >= settled_at_.load()) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return true;
}

std::int32_t topic_state::place_as_host(const partition_request& request,
                                        const keyway_record& rest) noexcept {
  if (context_.placement->sticks(request.key, request.key_size)) {
    return host_null_keys_.next(partition_count(request.count), record(rest)).value();
  }
  return context_.placement->partitioner(request.topic, request.key, request.key_size,
                                         request.count, request.topic_opaque,
                                         request.message_opaque);
}

void topic_state::report_out_of_range(partition_id chosen, partition_count count) const noexcept {
  if (chosen == no_partition) return;
  std::array<char, 200> cause{};
  static_cast<void>(std::snprintf(
      cause.data(), cause.size(),
      "%.60s chose a partition %s, so the record fails: it must choose from 0 to %d",
      context_.plugin->name, chosen.value() < 0 ? "below 0" : "past the last", count.value() - 1));
  context_.log->write(KEYWAY_LOG_ERROR, name_, cause.data());
}

bool topic_state::note_sent(const rd_kafka_message_t& message) noexcept {
  if (!covered_ || partitioned_handle_.load(std::memory_order_relaxed) == message.rkt) return false;
  const rd_kafka_message_t* none = nullptr;
  return probe_.compare_exchange_strong(none, &message);
}

bool topic_state::note_acknowledged(const rd_kafka_message_t& message) noexcept {
  if (probe_.load(std::memory_order_relaxed) != &message) return false;
  probe_ = nullptr;
  if (message.err == RD_KAFKA_RESP_ERR_NO_ERROR && partitioned_handle_ != message.rkt) {
    context_.log->write(KEYWAY_LOG_ERROR, name_, bypass_message);
  }
  return true;
}

}  // namespace keyway
