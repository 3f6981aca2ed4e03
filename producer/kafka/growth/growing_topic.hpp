// Reads a growing topic and its recorded growths from a cluster, and writes growth records.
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

// Each call asks the cluster again. If the cluster does not answer, the call retries for five
// minutes. A denied permission fails at once. Threads: one.
class growing_topic {
 public:
  // `tell` receives progress messages for the operator.
  growing_topic(std::unique_ptr<topic_access> topic, std::string state_topic_name, teller tell);

  [[nodiscard]] const std::string& name() const noexcept { return records_->name(); }
  [[nodiscard]] const std::string& state_topic_name() const noexcept { return state_.name(); }
  [[nodiscard]] const topic_access& records() const noexcept { return *records_; }
  [[nodiscard]] const client& connection() const noexcept { return records_->connection(); }
  // Each call makes a new client. An older client may be connected to a broker that has since been
  // fenced, and a fenced broker cannot forward a request to the controller.
  [[nodiscard]] admin controller() const { return admin(records_->current_config()); }
  void tell(const std::string& message) const { tell_(message); }

  [[nodiscard]] std::int32_t count();
  // A broker may hear of new partitions late, so this waits for any that `growth` has just added.
  [[nodiscard]] std::int32_t count_after(const growth_terms& growth);
  // These cover the first `partitions` partitions. The ends are high watermarks.
  [[nodiscard]] std::vector<std::int64_t> starts(std::int32_t partitions);
  [[nodiscard]] std::vector<std::int64_t> ends(std::int32_t partitions);
  [[nodiscard]] std::vector<std::int64_t> stable_ends(std::int32_t partitions);
  // Returns the leaders' log end offsets, or none if only librdkafka can log in.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> log_ends(std::int32_t partitions);

  // Returns the oldest growth first. Only the last growth can be aborted or under way.
  [[nodiscard]] std::vector<growth_terms> growths();
  // This uses the growths as they were last read.
  [[nodiscard]] topic_times times();
  // Creates the state topic if it is missing. Throws if its config could delete a record.
  void prepare_state_topic();
  // The write has no effect if another record has been written since growths() was last called.
  void propose(const growth_state& next);

 private:
  template <class Query>
  auto patiently(const Query& query);
  void read_state();
  void create_state_topic(const std::map<std::string, std::string>& topic_config);
  void write_state(const std::string& record);

  std::unique_ptr<topic_access> records_;
  teller tell_;
  state_topic state_;
  // The state's connection was made for this partition count, at this time.
  std::optional<std::int32_t> state_count_;
  std::chrono::steady_clock::time_point state_connected_at_;
};

// Tells the operator what a run waits for, whenever that changes and every half minute.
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
