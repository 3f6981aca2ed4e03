// Prints a topic's records until no record has arrived for three seconds. A record with the value
// "slow" pauses its partition for a second, while the other partitions continue.
#include <iostream>
#include <keyway/reader.hpp>

int main(int argc, char** argv) {
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  if (argc != 4) {
    std::cerr << "usage: slow-partition BROKERS GROUP TOPIC\n";
    return 2;
  }
  std::map<keyway::topic_partition, clock::time_point> resting;
  keyway::reader reader(
      {{"bootstrap.servers", argv[1]}, {"group.id", argv[2]}, {"auto.offset.reset", "earliest"}});
  reader.subscribe({argv[3]});

  for (auto last = clock::now(); clock::now() - last < 3s;) {
    for (const keyway::topic_partition& partition : reader.assignment()) {
      if (clock::now() > resting[partition]) reader.resume(partition);
    }
    const std::optional<keyway::consumed_record> record = reader.poll(100ms);
    if (record || reader.assignment().empty()) last = clock::now();
    if (!record) continue;
    std::cout << record->value.value_or("null") << '\n';
    if (record->value == "slow") {
      reader.pause(record->source);
      resting[record->source] = last + 1s;
    }
  }
  reader.close();
}
