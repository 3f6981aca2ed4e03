#include "librdkafka/trampoline.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace keyway {
namespace {

constinit std::array<std::atomic<producer_state*>, trampoline::capacity> owners{};
constinit std::array<shortcut_table, trampoline::capacity> shortcuts{};

[[gnu::noinline]] std::int32_t dispatch(std::size_t slot,
                                        const partition_request& request) noexcept {
  producer_state* owner = owners[slot].load(std::memory_order_acquire);
  return owner == nullptr ? request.count : owner->partition(request, shortcuts[slot]);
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
[[gnu::aligned(64)]] std::int32_t bounce(const rd_kafka_topic_t* topic, const void* key,
                                         std::size_t key_size, std::int32_t count,
                                         void* topic_opaque, void* message_opaque) noexcept {
  if (const key_shortcut* known = shortcuts[Slot].find(topic, key, key_size)) [[likely]] {
    return known->place(key, key_size, count);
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

trampoline::~trampoline() {
  shortcuts[slot_].clear();
  owners[slot_] = nullptr;
}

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
