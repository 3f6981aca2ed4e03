#pragma once

#include "kafka/growth/protocol.hpp"

namespace keyway {

// Looks for risks on behalf of one run of a growth. Both references must outlive it.
class risk_watch {
 public:
  risk_watch(growing_topic& topic, const growth_order& order)
      : topic_(&topic), order_(&order), change_(order.planned_change) {}

  // Throws growth_stopped for any that stops the growth and was not forced, in `terms` or by this
  // run. Force covers only what the first look finds, and adds that to `terms`.
  void require_none(growth_terms& terms, bool is_recorded);
  [[nodiscard]] bool has_looked() const noexcept { return has_looked_; }

 private:
  [[nodiscard]] const change_facts& recent_change();

  growing_topic* topic_;
  const growth_order* order_;
  std::optional<change_facts> change_;
  std::chrono::steady_clock::time_point change_seen_at_ = std::chrono::steady_clock::now();
  std::set<risk_kind> forced_;
  bool has_looked_ = false;
};

}  // namespace keyway
