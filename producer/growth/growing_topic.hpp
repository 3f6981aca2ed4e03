#pragma once

#include <functional>
#include <optional>
#include <string>

#include "growth/growth_terms.hpp"
#include "kafka/admin.hpp"
#include "reader/state_topic.hpp"

namespace keyway {

using teller = std::function<void(const std::string&)>;

// A topic and the state of its growths, asked afresh at each call. A cluster that does not answer
// is tried again for five minutes. For one thread.
class growing_topic {
 public:
  // Throws std::invalid_argument if there is no such topic. `tell` hears of waits.
  growing_topic(const client_config& config, std::string name, std::string state_topic_name,
                teller tell);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  [[nodiscard]] const client& connection() const noexcept { return consumer_; }
  [[nodiscard]] admin& controller() noexcept { return admin_; }
  void tell(const std::string& message) const { tell_(message); }

  [[nodiscard]] std::int32_t count();
  // A broker may hear of new partitions late, so this waits for any that `growth` has just added.
  [[nodiscard]] std::int32_t count_after(const growth_terms& growth);
  // Of the first `partitions`. The ends are past open transactions.
  [[nodiscard]] std::vector<std::int64_t> starts(std::int32_t partitions);
  [[nodiscard]] std::vector<std::int64_t> ends(std::int32_t partitions);

  // Oldest first. Only the last can be aborted or under way.
  [[nodiscard]] std::vector<growth_terms> growths();
  // Creates the state topic if need be, and throws if it could lose a record.
  void prepare_state_topic();
  // It has no effect if another record has come since growths() was last called.
  void propose(const growth_state& next);

 private:
  template <class Query>
  auto patiently(const Query& query);
  void write_state(const std::string& record);

  client_config config_;
  std::string name_;
  teller tell_;
  client consumer_;
  admin admin_;
  state_topic state_;
};

// Ctrl-C ends it, under an interrupt_guard.
void sleep_for(std::chrono::milliseconds duration);

}  // namespace keyway
