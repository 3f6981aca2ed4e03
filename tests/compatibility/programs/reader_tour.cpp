// Uses every name and property of the released reader, and prints what it sees.
// Arguments: the brokers, and a topic of two partitions. The group is named after the topic.
#include <librdkafka/rdkafka.h>

#include <iostream>
#include <keyway/reader.hpp>
#include <utility>

namespace {

using namespace std::chrono_literals;
using partitions = std::vector<keyway::topic_partition>;

static_assert(keyway::offset_end == -1 && keyway::offset_beginning == -2 &&
              keyway::offset_committed == -1000);

keyway::consumed_record next(keyway::reader& reader) {
  for (;;) {
    if (std::optional<keyway::consumed_record> record = reader.poll(100ms)) return *record;
  }
}

void show(const keyway::consumed_record& record) {
  const auto& [topic, partition] = record.source;
  std::cout << "record " << partition << '@' << record.offset << " time=" << record.timestamp
            << " key=" << record.key.value_or("null") << " value=" << record.value.value_or("null");
  for (const keyway::record_header& header : record.headers)
    std::cout << ' ' << header.name << '=' << header.value.value_or("null");
  std::cout << '\n';
}

void read_assigned(keyway::reader::properties settings, const std::string& topic) {
  const keyway::topic_partition first{.topic = topic, .partition = 0};
  const keyway::topic_partition second{topic, 1};
  settings.insert({{"return.prefetched.data.for.paused", "false"},
                   {"keyway.prefetch.max.bytes", "1048576"},
                   {"auto.offset.reset", "error"}});
  keyway::reader original(settings, [](rd_kafka_conf_s* conf) {
    rd_kafka_conf_set(conf, "client.id", "tour", nullptr, 0);
  });
  keyway::reader reader(std::move(original));
  const std::string_view client = rd_kafka_name(reader.native_handle());
  std::cout << "client " << client.substr(0, client.find('#')) << '\n';

  reader.assign({{first, keyway::offset_beginning}, {second, keyway::offset_end}});
  std::cout << "assigned " << (reader.assignment() == partitions{first, second}) << " ordered "
            << (first < second) << '\n';
  show(next(reader));
  reader.pause(first);
  std::cout << "paused " << reader.is_paused(first) << " silent " << !reader.poll(300ms)
            << " prefetched " << (reader.prefetched_bytes() > 0) << '\n';
  reader.resume(first);
  show(next(reader));
  std::cout << "position " << reader.position(first).value_or(-1) << '\n';
  reader.seek(second, 0);
  show(next(reader));

  try {
    reader.seek(first, 1000);
    show(next(reader));
  } catch (const keyway::reader_error& failure) {
    const std::runtime_error& plain = keyway::reader_error(failure.code(), failure.what());
    std::cout << "error " << rd_kafka_err2name(static_cast<rd_kafka_resp_err_t>(failure.code()))
              << " explained " << (*plain.what() != '\0') << '\n';
  }
  try {
    reader.pause({topic, 7});
  } catch (const std::invalid_argument&) {
    std::cout << "not assigned\n";
  }
}

void read_in_a_group(keyway::reader::properties settings, const std::string& topic) {
  keyway::reader reader(settings);
  settings.insert({{"group.id", topic},
                   {"enable.auto.commit", "false"},
                   {"auto.offset.reset", "earliest"},
                   {"keyway.gate", "true"},
                   {"keyway.gate.topic", topic + "-growths"}});
  reader = keyway::reader(settings);
  const keyway::reader::rebalance_handler on_assigned = [&](const partitions& assigned) {
    std::cout << "joined with " << assigned.size() << '\n';
    reader.pause({topic, 1});
  };
  reader.subscribe({topic}, on_assigned,
                   [](const partitions& lost) { std::cout << "revoked " << lost.size() << '\n'; });
  show(next(reader));
  std::cout << "gated " << reader.is_gated({topic, 0}) << '\n';
  reader.commit();
  reader.close();

  settings.erase("keyway.gate");
  keyway::reader successor(settings);
  successor.assign({{{topic, 0}, keyway::offset_committed}});
  show(next(successor));
  keyway::reader(settings).subscribe({topic});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const keyway::reader::properties settings{{"bootstrap.servers", argv[1]}};
  std::cout << std::boolalpha;
  read_assigned(settings, argv[2]);
  read_in_a_group(settings, argv[2]);
}
