// Produces through librdkafka's C++ API. With --topic-object before the usual arguments it goes
// through RdKafka::Topic::create, which overwrites the topic's opaque pointer; otherwise by name.
#include <librdkafka/rdkafkacpp.h>

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "../c/keys.h"

namespace {

struct outcome final : RdKafka::DeliveryReportCb {
  void dr_cb(RdKafka::Message& record) override { check(record.err()); }

  void check(RdKafka::ErrorCode error) {
    if (error == RdKafka::ERR_NO_ERROR) return;
    std::cerr << RdKafka::err2str(error) << '\n';
    status = 1;
  }

  int status = 0;
};

int refuse(const std::string& cause) {
  std::cerr << cause << '\n';
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  std::cout << "librdkafka " << RdKafka::version_str() << '\n';
  const bool topic_object = argv[1] == std::string("--topic-object");
  char** arguments = argv + (topic_object ? 2 : 1);
  const std::string name = arguments[0];

  outcome outcome;
  std::string error;
  std::unique_ptr<RdKafka::Conf> conf(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  if (conf->set("dr_cb", &outcome, error)) return refuse(error);
  for (const std::string& property : std::vector<std::string>(arguments + 1, argv + argc)) {
    const auto equals = property.find('=');
    if (conf->set(property.substr(0, equals), property.substr(equals + 1), error)) {
      return refuse(error);
    }
  }
  const std::unique_ptr<RdKafka::Producer> producer(RdKafka::Producer::create(conf.get(), error));
  if (!producer) return refuse(error);
  conf.reset();  // The producer has a copy, which must not need the original.

  std::unique_ptr<RdKafka::Topic> topic;
  if (topic_object) {
    topic.reset(RdKafka::Topic::create(producer.get(), name, nullptr, error));
    if (!topic) return refuse(error);
  }

  static char value[100];
  const auto any = RdKafka::Topic::PARTITION_UA;
  key key;
  for (bool first = true; read_key(stdin, &key); first = false) {
    outcome.check(topic ? producer->produce(topic.get(), any, 0, value, sizeof value, key.data,
                                            key.size, nullptr)
                        : producer->produce(name, any, 0, value, sizeof value, key.data, key.size,
                                            0, nullptr));
    if (first) outcome.check(producer->flush(60000));
  }
  outcome.check(producer->flush(60000));
  return outcome.status;
}
