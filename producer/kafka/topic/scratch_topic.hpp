#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kafka/client/client_config.hpp"
#include "kafka/client/embedded_cluster.hpp"
#include "placement/order_probe.hpp"

namespace keyway {

// A topic that exists for one rehearsal.
class scratch_topic {
 public:
  struct address {
    client_config config;
    std::string name_before;
    std::string name_after;
    growth_step counts;
    // Set if the cluster forgets records, which must then be read while others are produced.
    std::optional<std::size_t> max_unread_bytes;
  };

  explicit scratch_topic(address where) : address_(std::move(where)) {}
  scratch_topic(const scratch_topic&) = delete;
  scratch_topic& operator=(const scratch_topic&) = delete;
  virtual ~scratch_topic() = default;

  [[nodiscard]] const address& where() const noexcept { return address_; }
  virtual void grow() = 0;

 private:
  address address_;
};

// The embedded cluster cannot grow a topic, so this is two.
[[nodiscard]] std::unique_ptr<scratch_topic> embedded_scratch_topic(embedded_cluster& cluster,
                                                                    const client_config& config,
                                                                    growth_step counts);

inline constexpr const char* a_day_in_ms = "86400000";

// Made under a random name, and deleted with the object. `warn` is told if it is left behind.
[[nodiscard]] std::unique_ptr<scratch_topic> real_scratch_topic(
    const client_config& config, growth_step counts, std::function<void(const std::string&)> warn,
    const char* retention_ms = a_day_in_ms);

}  // namespace keyway
