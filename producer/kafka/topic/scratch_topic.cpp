#include "kafka/topic/scratch_topic.hpp"

#include <fmt/core.h>

#include <utility>

#include "kafka/client/admin.hpp"
#include "options/plugin_instance.hpp"

namespace keyway {
namespace {

std::string random_name() { return fmt::format("keyway-rehearsal-{:016x}", fresh_seed()); }

class embedded_topics final : public scratch_topic {
 public:
  embedded_topics(embedded_cluster& cluster, const client_config& config, growth_step counts)
      : scratch_topic({.config = cluster.connect(config),
                       .name_before = random_name(),
                       .name_after = random_name(),
                       .counts = counts,
                       .max_unread_bytes = embedded_cluster::safe_unread_bytes}),
        cluster_(&cluster) {
    cluster.create_topic(where().name_before, counts.from);
  }

  void grow() override { cluster_->create_topic(where().name_after, where().counts.to); }

 private:
  embedded_cluster* cluster_;
};

class real_topic final : public scratch_topic {
 public:
  real_topic(const client_config& config, const std::string& name, growth_step counts,
             std::function<void(const std::string&)> warn)
      : scratch_topic({.config = config,
                       .name_before = name,
                       .name_after = name,
                       .counts = counts,
                       .max_unread_bytes = {}}),
        admin_(config),
        warn_(std::move(warn)) {}

  ~real_topic() override {
    if (!may_exist_) return;
    try {
      admin_.delete_topic(where().name_before);
    } catch (const admin_error& failure) {
      if (failure.code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) return;
      warn_(fmt::format("{}; delete it yourself, with kafka-topics.sh --delete --topic {}",
                        failure.what(), where().name_before));
    }
  }

  void create(const char* retention_ms) {
    if (admin_.connection().describe(where().name_before)) {
      throw std::runtime_error("the scratch topic's random name is taken: run the command again");
    }
    try {
      // Whatever the broker's defaults are, it keeps every record for that long.
      admin_.create_topic(where().name_before, where().counts.from,
                          {{"cleanup.policy", "delete"},
                           {"retention.bytes", "-1"},
                           {"retention.ms", retention_ms}});
      may_exist_ = true;
    } catch (const admin_error& failure) {
      // librdkafka's own errors are negative: with those, the broker's answer is unknown.
      may_exist_ = failure.code < RD_KAFKA_RESP_ERR_NO_ERROR ||
                   failure.code == RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT;
      throw;
    }
  }

  void grow() override {
    if (where().counts.to > where().counts.from) {
      admin_.grow_topic(where().name_after, where().counts.to);
    }
  }

 private:
  admin admin_;
  std::function<void(const std::string&)> warn_;
  bool may_exist_ = false;
};

}  // namespace

std::unique_ptr<scratch_topic> embedded_scratch_topic(embedded_cluster& cluster,
                                                      const client_config& config,
                                                      growth_step counts) {
  return std::make_unique<embedded_topics>(cluster, config, counts);
}

std::unique_ptr<scratch_topic> real_scratch_topic(const client_config& config, growth_step counts,
                                                  std::function<void(const std::string&)> warn,
                                                  const char* retention_ms) {
  auto topic = std::make_unique<real_topic>(config, random_name(), counts, std::move(warn));
  topic->create(retention_ms);
  return topic;
}

}  // namespace keyway
