#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "kafka/client/admin.hpp"
#include "kafka/growth/growth_terms.hpp"
#include "kafka/reader/state_topic.hpp"
#include "kafka/topic/topic_access.hpp"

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
  [[nodiscard]] const std::string& state_topic_name() const noexcept { return state_.name(); }
  // At the config's isolation level, and with aborted records and open transactions.
  [[nodiscard]] const topic_access& records() const noexcept { return records_; }
  [[nodiscard]] const topic_access& whole_log() const noexcept { return whole_log_; }
  [[nodiscard]] const client& connection() const noexcept { return whole_log_.connection(); }
  // A new client each time, since an older one may ask a broker that has been fenced since, which
  // cannot pass a request on to the controller.
  [[nodiscard]] admin controller() const { return admin(whole_log_.current_config()); }
  void tell(const std::string& message) const { tell_(message); }

  [[nodiscard]] std::int32_t count();
  // A broker may hear of new partitions late, so this waits for any that `growth` has just added.
  [[nodiscard]] std::int32_t count_after(const growth_terms& growth);
  // Of the first `partitions`. The ends are past open transactions.
  [[nodiscard]] std::vector<std::int64_t> starts(std::int32_t partitions);
  [[nodiscard]] std::vector<std::int64_t> ends(std::int32_t partitions);
  // Past the high watermarks too. None where only librdkafka can log in.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> log_ends(std::int32_t partitions);
  // False also where either id is unknown.
  [[nodiscard]] bool is_recreated_since(const growth_terms& growth) const;

  // Oldest first. Only the last can be aborted or under way.
  [[nodiscard]] std::vector<growth_terms> growths();
  // By the growths as they were last read.
  [[nodiscard]] topic_times times();
  // Creates the state topic if need be, and throws if it could lose a record.
  void prepare_state_topic();
  // It has no effect if another record has come since growths() was last called.
  void propose(const growth_state& next);

 private:
  template <class Query>
  auto patiently(const Query& query);
  [[nodiscard]] std::shared_ptr<rd_kafka_t> connect_for_state(const std::string& servers) const;
  void read_state();
  void create_state_topic(const std::map<std::string, std::string>& topic_config);
  void write_state(const std::string& record);

  std::string name_;
  teller tell_;
  topic_access records_;
  topic_access whole_log_;
  state_topic state_;
  // The count that the state's connection was made for, and when.
  std::optional<std::int32_t> state_count_;
  std::chrono::steady_clock::time_point state_connected_at_;
};

// Says what it waits for when that changes, and every half minute.
class waiting_voice {
 public:
  explicit waiting_voice(const growing_topic& topic) : topic_(&topic) {}

  // Returns after a quarter of a second.
  void wait_for(const std::string& what);

 private:
  const growing_topic* topic_;
  std::string last_;
  std::chrono::steady_clock::time_point said_at_;
};

}  // namespace keyway
