// A scratch topic exists for one rehearsal or benchmark.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kafka/client/admin.hpp"
#include "kafka/client/embedded_cluster.hpp"
#include "placement/order_probe.hpp"

namespace keyway {

// The topic has a random name, and is deleted with this object. If the config names no brokers,
// the topic is on an embedded cluster of its own.
class scratch_topic {
 public:
  // The listener gets a "note" when a real topic is created, and a "warning" if the topic cannot be
  // deleted.
  using listener = std::function<void(const char* kind, const std::string& message)>;

  scratch_topic(const client_config& config, growth_step counts, listener tell,
                const char* retention_ms = "86400000");
  scratch_topic(const scratch_topic&) = delete;
  scratch_topic& operator=(const scratch_topic&) = delete;
  ~scratch_topic() { remove(); }

  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  [[nodiscard]] growth_step counts() const noexcept { return counts_; }
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  // The embedded cluster cannot add partitions, so there grow() creates a second topic.
  [[nodiscard]] std::string grown_name() const { return embedded_ ? name_ + "-grown" : name_; }
  // Returns null for a topic on a real cluster.
  [[nodiscard]] const embedded_cluster* embedded() const noexcept {
    return embedded_ ? &*embedded_ : nullptr;
  }

  void grow();

 private:
  void remove();

  client_config config_;
  growth_step counts_;
  std::string name_;
  listener tell_;
  std::optional<embedded_cluster> embedded_;
  std::optional<admin> admin_;
};

}  // namespace keyway
