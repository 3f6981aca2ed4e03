// A keyway::reader for test_groups.py. It takes a topic and PROPERTY=VALUE arguments, subscribes,
// and answers each line of commands with one line. It polls only when told to.
#include <iostream>
#include <keyway/reader.hpp>
#include <sstream>

namespace {

std::string obey(keyway::reader& reader, const std::string& topic, const std::string& line) {
  std::istringstream words(line);
  std::string command;
  std::int32_t number = 0;
  std::int64_t offset = 0;
  words >> command >> number >> offset;
  std::ostringstream answer;
  for (int left = command == "poll" ? number : 0; left > 0; --left) {
    const auto record = reader.poll(std::chrono::milliseconds(50));
    if (!record) break;
    answer << record->source.partition << ':' << record->offset << ' ';
  }
  if (command == "assignment") {
    for (const auto& each : reader.assignment()) answer << each.partition << ' ';
  }
  if (command == "pause") reader.pause({topic, number});
  if (command == "resume") reader.resume({topic, number});
  if (command == "seek") reader.seek({topic, number}, offset);
  if (command == "prefetched") answer << reader.prefetched_bytes();
  if (command == "commit") reader.commit();
  if (command == "close") reader.close();
  return answer.str();
}

}  // namespace

int main(int argc, char** argv) {
  keyway::reader::properties settings;
  for (const std::string& each : std::vector<std::string>(argv + 2, argv + argc))
    settings[each.substr(0, each.find('='))] = each.substr(each.find('=') + 1);
  keyway::reader reader(settings);
  reader.subscribe({argv[1]});
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << obey(reader, argv[1], line) << '\n';
    } catch (const std::exception& failure) {
      std::cout << "error " << failure.what() << '\n';
    }
    std::cout.flush();
  }
}
