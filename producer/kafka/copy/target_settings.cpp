#include "kafka/copy/target_settings.hpp"

#include "base/clock.hpp"
#include "base/text.hpp"

namespace keyway {
namespace {

void change_settings(const client_config& config, const std::string& topic,
                     const std::function<void(const topic_settings&, setting_list&)>& change) {
  using namespace std::chrono_literals;
  bool has_asked = false;
  for (const auto deadline = std::chrono::steady_clock::now() + 60s;; sleep_for(20ms)) {
    const bool is_late = std::chrono::steady_clock::now() > deadline;
    try {
      admin controller(config);
      const topic_settings now = controller.settings_of(topic);
      setting_list wanted = now.own;
      change(now, wanted);
      if (wanted == now.own) return;
      if (is_late) throw std::runtime_error("the settings of topic " + topic + " do not change");
      if (!has_asked) controller.replace_settings(topic, wanted);
      has_asked = true;
    } catch (const admin_error& failure) {
      if (failure.code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
        throw permission_denied(std::string(failure.what()) +
                                "; ask for the DescribeConfigs and AlterConfigs permissions on "
                                "it, and run the command again");
      }
      // librdkafka's own errors are negative, and may pass.
      if (is_late || (failure.code > 0 && failure.code != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART))
        throw;
    }
  }
}

}  // namespace

setting_list filling_settings(const topic_settings& any_topic) {
  const std::string longest = std::to_string(INT64_MAX);
  setting_list settings{{"cleanup.policy", "delete"},
                        {"retention.ms", "-1"},
                        {"retention.bytes", "-1"},
                        {"message.timestamp.type", "CreateTime"},
                        {"message.timestamp.difference.max.ms", longest},
                        {"message.timestamp.before.max.ms", longest},
                        {"message.timestamp.after.max.ms", longest}};
  std::erase_if(settings,
                [&](const auto& each) { return !any_topic.effective.contains(each.first); });
  return settings;
}

setting_list suspended_settings(const topic_settings& topic) {
  const setting_list filling = filling_settings(topic);
  setting_list own = topic.own;
  std::erase_if(own, [&](const auto& each) { return !filling.contains(each.first); });
  return own;
}

setting_list first_settings(const topic_settings& source) {
  setting_list settings = filling_settings(source);
  settings.insert(source.own.begin(), source.own.end());
  // These name the source's partitions and brokers, for a reassignment.
  std::erase_if(settings,
                [](const auto& each) { return each.first.ends_with(".throttled.replicas"); });
  return settings;
}

std::int64_t number_setting(const topic_settings& topic, const std::string& name) {
  const auto setting = topic.effective.find(name);
  return setting == topic.effective.end() ? -1
                                          : number_in<std::int64_t>(setting->second).value_or(-1);
}

void suspend_settings(const client_config& config, const std::string& target) {
  change_settings(config, target, [](const topic_settings& now, setting_list& wanted) {
    for (const auto& [name, value] : filling_settings(now)) wanted[name] = value;
  });
}

void restore_settings(const client_config& config, const std::string& target,
                      const setting_list& suspended) {
  change_settings(config, target, [&](const topic_settings& now, setting_list& wanted) {
    for (const auto& [name, value] : filling_settings(now)) wanted.erase(name);
    wanted.insert(suspended.begin(), suspended.end());
  });
}

}  // namespace keyway
