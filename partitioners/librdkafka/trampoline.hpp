// Gives each producer its own partitioner callback.
#pragma once

#include <cstddef>

#include "librdkafka/producer_state.hpp"

namespace keyway {

// The callback's opaque pointer cannot identify the producer, because librdkafka's C++ API
// overwrites it. So each producer gets a different function from a fixed pool.
class trampoline {
 public:
  static constexpr std::size_t capacity = 256;

  // Throws if every callback in the pool is taken.
  explicit trampoline(producer_state& producer);
  trampoline(const trampoline&) = delete;
  trampoline& operator=(const trampoline&) = delete;
  ~trampoline();

  [[nodiscard]] partitioner_callback callback() const noexcept;

  // Returns the live producer that owns `callback`, or null.
  [[nodiscard]] static const producer_state* owner_of(partitioner_callback callback) noexcept;

  // Fails every record. It is used if the plugin could not be installed.
  static std::int32_t refuse(const rd_kafka_topic_t* topic, const void* key, std::size_t key_size,
                             std::int32_t count, void* topic_opaque, void* message_opaque) noexcept;

 private:
  std::size_t slot_ = 0;
};

}  // namespace keyway
