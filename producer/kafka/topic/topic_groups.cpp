#include "kafka/topic/topic_groups.hpp"

#include "kafka/client/librdkafka_groups.hpp"
#include "kafka/direct/direct_groups.hpp"

namespace keyway {

group_admin groups_of(const topic_access& topic, partition_count count) {
  const auto make_source = [&topic, count] {
    if (const auto& link = topic.link())
      return direct_groups([&topic] { return topic.current_layout().brokers; }, topic.config(),
                           *link);
    return librdkafka_groups(topic.connection(), topic.current_config(),
                             {{topic.name(), count.value()}});
  };
  return {make_source, topic.name(), count};
}

}  // namespace keyway
