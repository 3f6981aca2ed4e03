// The C++ clients of traffic.py, which has their arguments and the log's layout.
#include <fcntl.h>
#include <librdkafka/rdkafka.h>
#include <sys/mman.h>
#include <unistd.h>

#include <iostream>
#include <keyway/reader.hpp>
#include <sstream>
#include <thread>

namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

int produce(const std::vector<std::string>& words, keyway::reader::properties settings) {
  static int failures = 0;
  const long stride = std::stol(settings.extract("stride").mapped());
  rd_kafka_conf_t* conf = rd_kafka_conf_new();
  for (const bool plugins : {true, false}) {
    for (const auto& [name, value] : settings) {
      if ((name == "plugin.library.paths") != plugins) continue;
      if (rd_kafka_conf_set(conf, name.c_str(), value.c_str(), nullptr, 0) != 0) return 2;
    }
  }
  rd_kafka_conf_set_dr_msg_cb(conf, [](rd_kafka_t*, const rd_kafka_message_t* report, void*) {
    if (report->err != RD_KAFKA_RESP_ERR_NO_ERROR) ++failures;
  });
  rd_kafka_t* producer = rd_kafka_new(RD_KAFKA_PRODUCER, conf, nullptr, 0);
  rd_kafka_topic_t* topic = rd_kafka_topic_new(producer, words[1].c_str(), nullptr);
  const long first = std::stol(words[2]);
  const long end = std::stol(words[3]);
  const long keys = std::stol(words[4]);
  const std::chrono::microseconds duration(1000 * std::stol(words[5]));
  const auto start = steady_clock::now();
  for (long number = first; number < end; number += stride) {
    const std::string key = "key-" + std::to_string(number % keys);
    std::string value = std::to_string(number);
    while (rd_kafka_produce(topic, RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value.data(),
                            value.size(), key.data(), key.size(), nullptr) != 0) {
      if (rd_kafka_last_error() != RD_KAFKA_RESP_ERR__QUEUE_FULL) return 1;
      rd_kafka_poll(producer, 10);
    }
    if ((number - first) % 1000 != 0) continue;
    rd_kafka_poll(producer, 0);
    std::this_thread::sleep_until(start + (duration * (number - first) / (end - first)));
  }
  const bool is_flushed = rd_kafka_flush(producer, 120'000) == RD_KAFKA_RESP_ERR_NO_ERROR;
  rd_kafka_topic_destroy(topic);
  rd_kafka_destroy(producer);
  return is_flushed && failures == 0 ? 0 : 1;
}

[[noreturn]] void consume(const std::vector<std::string>& words,
                          const keyway::reader::properties& settings) {
  const int file = open(words[2].c_str(), O_RDWR);
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  volatile auto* log =
      static_cast<std::int64_t*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  std::vector<std::string> topics;
  std::istringstream listed(words[1]);
  for (std::string topic; std::getline(listed, topic, ',');) topics.push_back(topic);
  keyway::reader reader(settings);
  reader.subscribe(topics);
  const bool commits = settings.at("enable.auto.commit") == "false";
  for (std::int64_t count = 0;;) {
    try {
      const auto record = reader.poll(100ms);
      if (!record) continue;
      if (log[1] != 0) std::this_thread::sleep_for(1ms);
      log[2 + (2 * count)] = steady_clock::now().time_since_epoch().count();
      log[3 + (2 * count)] = std::stol(record->value.value_or(""));
      log[0] = ++count;
      if (commits) reader.commit();
    } catch (const keyway::reader_error& failure) {
      std::cerr << failure.what() << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> words;
  keyway::reader::properties settings;
  for (const std::string& each : std::vector<std::string>(argv + 1, argv + argc)) {
    const std::size_t equals = each.find('=');
    if (equals == std::string::npos) {
      words.push_back(each);
    } else {
      settings[each.substr(0, equals)] = each.substr(equals + 1);
    }
  }
  if (words[0] == "consume") consume(words, settings);
  return produce(words, settings);
}
