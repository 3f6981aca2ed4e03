#include "commands/scan/checkpoint_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/output_file.hpp"
#include "base/small_file.hpp"
#include "cli/console.hpp"

namespace keyway {
namespace {

std::string cluster_id(const client& connection) {
  const std::unique_ptr<char, std::function<void(char*)>> id(
      rd_kafka_clusterid(connection.get(), 5000),
      [&](char* text) { rd_kafka_mem_free(connection.get(), text); });
  return id ? id.get() : "";
}

// A kill can cut a line short. That match is printed again, and must start on a new line.
void end_cut_line() {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file("/dev/stdout", ignored)) return;
  std::ifstream output("/dev/stdout", std::ios::binary);
  if (char last = '\n'; output.seekg(-1, std::ios::end).get(last) && last != '\n') print("\n");
}

// Returns false if the check is impossible. Throws topic_replaced if the topic is not the same.
bool is_of_same_topic(const checkpoint& stored, const topic_access& topic) {
  if (const auto id = topic.layout().id; id && stored.topic_id) {
    if (id == stored.topic_id) return true;
    throw topic_replaced::recreated(
        topic.name(), fmt::format(": its id was {:.22}, and is now {}", *stored.topic_id, *id));
  }
  require_still_held(topic, stored.unread);
  return stored.mark && is_still_there(topic, *stored.mark);
}

}  // namespace

checkpoint_file::checkpoint_file(std::string path, const topic_access& topic,
                                 const std::vector<std::string>& search_words)
    : path_(std::move(path)) {
  state_.cluster = cluster_id(topic.connection());
  state_.topic = topic.name();
  state_.topic_id = topic.layout().id;
  state_.search = digest_of(search_words);
  static_cast<void>(output_file("--checkpoint", path_, {}));
  const auto refusal = [&](const std::exception& failure) {
    return fmt::format("--checkpoint {}: {}. To start a new scan, give another path", path_,
                       failure.what());
  };
  std::error_code missing;
  try {
    if (std::filesystem::is_other(path_, missing))
      throw std::invalid_argument("it is not a regular file");
    // An empty file, as mktemp makes, starts a scan.
    if (const auto size = std::filesystem::file_size(path_, missing); missing || size == 0) return;
    const checkpoint& stored =
        earlier_.emplace(parse_checkpoint(read_small_file(path_, 256U << 20U)));
    if (stored.topic != state_.topic || stored.cluster != state_.cluster)
      throw std::invalid_argument("it belongs to topic " + stored.topic + " on cluster " +
                                  stored.cluster);
    if (stored.search != state_.search)
      throw std::invalid_argument(
          "it belongs to another search: give the same flags as in the first run");
    if (!is_of_same_topic(stored, topic)) {
      tell(
          "note",
          "cannot check that the topic was not recreated since the checkpoint, because there is no "
          "topic id or record to compare. If the topic was recreated, start a new scan");
    }
    if (!state_.topic_id) state_.topic_id = stored.topic_id;
  } catch (const topic_replaced& failure) {
    throw topic_replaced(refusal(failure));
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(refusal(failure));
  }
  end_cut_line();
}

void checkpoint_file::restore(const search& wanted) const {
  if (!earlier_) return;
  auto finding = earlier_->findings.begin();
  for (payload_format* format : {wanted.key_format.get(), wanted.value_format.get()}) {
    for (std::size_t at = 0;
         at < format->conditions().size() && finding != earlier_->findings.end(); ++at)
      format->note(at, *finding++);
  }
}

void checkpoint_file::save(const scan_account& account, const search& wanted) {
  state_.tally = account.tally;
  state_.unread.clear();
  for (const unread_range& each : account.unread) state_.unread.push_back(each.range);
  state_.findings = wanted.key_format->findings();
  std::ranges::copy(wanted.value_format->findings(), std::back_inserter(state_.findings));
  // The sync fails harmlessly for a pipe or a terminal.
  fdatasync(STDOUT_FILENO);
  output_file file("--checkpoint", path_, {});
  file.write(checkpoint_text(state_));
  file.commit();
  saved_ = std::chrono::steady_clock::now();
}

bool checkpoint_file::is_due() const noexcept {
  return std::chrono::steady_clock::now() - saved_ >= std::chrono::seconds(1);
}

}  // namespace keyway
