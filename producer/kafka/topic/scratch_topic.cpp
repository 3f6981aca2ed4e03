#include "kafka/topic/scratch_topic.hpp"

#include <fmt/core.h>

#include <utility>

#include "options/plugin_instance.hpp"

namespace keyway {
scratch_topic::scratch_topic(const client_config& config, growth_step counts, listener tell,
                             const char* retention_ms)
    : config_(config),
      counts_(counts),
      name_(fmt::format("keyway-rehearsal-{:016x}", fresh_seed())),
      tell_(std::move(tell)) {
  if (!config.get("bootstrap.servers")) {
    config_ = embedded_.emplace().connect(config);
    embedded_->create_topic(name_, counts.from);
    return;
  }
  if (admin_.emplace(config).connection().describe(name_))
    throw std::runtime_error("the scratch topic's random name is taken: run the command again");
  try {
    // The topic keeps every record for that long, whatever the broker's defaults are.
    admin_->create_topic(
        name_, counts.from,
        {{"cleanup.policy", "delete"}, {"retention.bytes", "-1"}, {"retention.ms", retention_ms}});
  } catch (const admin_error& failure) {
    // After a timeout or one of librdkafka's own errors, which are negative, the topic may exist.
    if (failure.code < RD_KAFKA_RESP_ERR_NO_ERROR ||
        failure.code == RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT)
      remove();
    throw;
  }
  tell_("note", "created the scratch topic " + name_ + ", which will be deleted at the end");
}

void scratch_topic::grow() {
  if (embedded_) embedded_->create_topic(grown_name(), counts_.to);
  if (admin_ && counts_.to > counts_.from) admin_->grow_topic(name_, counts_.to);
}

void scratch_topic::remove() {
  try {
    if (admin_) admin_->delete_topic(name_);
  } catch (const admin_error& failure) {
    if (failure.code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) return;
    tell_("warning", fmt::format("{}; delete it yourself, with kafka-topics.sh --delete --topic {}",
                                 failure.what(), name_));
  }
}

}  // namespace keyway
