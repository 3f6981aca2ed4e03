#pragma once

#include <cstddef>

#include "librdkafka/producer_state.hpp"

namespace keyway {

// A partitioner callback that belongs to one producer. The callback's own opaque pointer cannot
// tell producers apart, because librdkafka's C++ API overwrites it.
class trampoline {
 public:
  static constexpr std::size_t capacity = 256;

  // Throws if every one is taken.
  explicit trampoline(producer_state& producer);
  trampoline(const trampoline&) = delete;
  trampoline& operator=(const trampoline&) = delete;
  ~trampoline();

  [[nodiscard]] partitioner_callback callback() const noexcept;

  // The live producer that `callback` leads to, or null.
  [[nodiscard]] static const producer_state* owner_of(partitioner_callback callback) noexcept;

  // Fails every record. It stands in where the plugin could not be installed.
  static std::int32_t refuse(const rd_kafka_topic_t* topic, const void* key, std::size_t key_size,
                             std::int32_t count, void* topic_opaque, void* message_opaque) noexcept;

 private:
  std::size_t slot_ = 0;
};

}  // namespace keyway
