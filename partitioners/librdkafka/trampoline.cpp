#include "librdkafka/trampoline.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace keyway {
namespace {

constinit std::array<std::atomic<producer_state*>, trampoline::capacity> owners{};

[[gnu::noinline]] std::int32_t dispatch(std::size_t slot,
                                        const partition_request& request) noexcept {
  producer_state* owner = owners[slot].load(std::memory_order_acquire);
  return owner == nullptr ? request.count : owner->partition(request);
}

template <std::size_t Slot>
[[gnu::noinline]] std::int32_t go_the_long_way(const rd_kafka_topic_t* topic, const void* key,
                                               std::size_t key_size, std::int32_t count,
                                               void* topic_opaque, void* message_opaque) noexcept {
  return dispatch(Slot, {topic, key, key_size, count, topic_opaque, message_opaque});
}

// Both branches end in a tail call, so this function needs no stack frame.
// Threads: the application's and librdkafka's, concurrently, under the topic's lock.
template <std::size_t Slot>
std::int32_t bounce(const rd_kafka_topic_t* topic, const void* key, std::size_t key_size,
                    std::int32_t count, void* topic_opaque, void* message_opaque) noexcept {
  const producer_state* owner = owners[Slot].load(std::memory_order_acquire);
  const topic_state* known = owner == nullptr ? nullptr : owner->find_quickly(topic);
  if (known != nullptr && known->has_shortcut(topic, key, key_size)) [[likely]] {
    return known->partition_by_key(key, key_size, count);
  }
  return go_the_long_way<Slot>(topic, key, key_size, count, topic_opaque, message_opaque);
}

constexpr auto callbacks = []<std::size_t... Slots>(std::index_sequence<Slots...>) {
  return std::array<partitioner_callback, sizeof...(Slots)>{bounce<Slots>...};
}(std::make_index_sequence<trampoline::capacity>());

}  // namespace

trampoline::trampoline(producer_state& producer) {
  for (; slot_ < capacity; ++slot_) {
    producer_state* nobody = nullptr;
    if (owners[slot_].compare_exchange_strong(nobody, &producer)) return;
  }
  throw std::runtime_error(
      std::to_string(capacity) +
      " live producers already use this library: close some, or share producers");
}

trampoline::~trampoline() { owners[slot_] = nullptr; }

partitioner_callback trampoline::callback() const noexcept { return callbacks[slot_]; }

const producer_state* trampoline::owner_of(partitioner_callback callback) noexcept {
  const auto slot =
      static_cast<std::size_t>(std::ranges::find(callbacks, callback) - callbacks.begin());
  return slot < capacity ? owners[slot].load() : nullptr;
}

std::int32_t trampoline::refuse(const rd_kafka_topic_t* /*topic*/, const void* /*key*/,
                                std::size_t /*key_size*/, std::int32_t count,
                                void* /*topic_opaque*/, void* /*message_opaque*/) noexcept {
  return count;
}

}  // namespace keyway
