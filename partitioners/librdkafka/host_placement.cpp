#include "librdkafka/host_placement.hpp"

#include <stdexcept>
#include <string>

namespace keyway {

host_placement::host_placement(const host_api& api, rd_kafka_conf_t* conf)
    : own_callback(
          api.callback<partitioner_callback>(api.default_topic_conf(conf), "partitioner_cb")),
      partitioner(own_callback),
      sticky_span_ms(std::stoll(api.property(conf, "sticky.partitioning.linger.ms"))) {
  if (partitioner == nullptr) {
    const std::string name = api.property(api.default_topic_conf(conf), "partitioner");
    partitioner = api.builtin_partitioner(name);
    if (partitioner == nullptr) {
      throw std::runtime_error("librdkafka does not export partitioner=" + name + ": set another");
    }
  }
  const auto is = [&](const char* name) { return partitioner == api.builtin_partitioner(name); };
  null_keys_stick = sticky_span_ms > 0 && !is("consistent") && !is("murmur2") && !is("fnv1a");
  empty_keys_stick = null_keys_stick && is("consistent_random");
}

}  // namespace keyway
