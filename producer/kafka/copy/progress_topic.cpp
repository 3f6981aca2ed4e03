#include "kafka/copy/progress_topic.hpp"

#include <fmt/core.h>

#include "base/clock.hpp"

namespace keyway {
namespace {

constexpr std::string_view run_key = "run";

}  // namespace

std::string default_progress_topic(const std::string& target) {
  constexpr std::size_t longest_name = 249;
  const std::string name = "_keyway-copy-" + target;
  return name.size() <= longest_name
             ? name
             : name.substr(0, longest_name - 16) + digest_of({target}).substr(0, 16);
}

void progress_topic::for_each_text(
    const std::function<void(std::int64_t, std::string_view)>& visit) const {
  const offset_range whole{
      .partition = 0,
      .begin = topic_->offsets_at({0}, RD_KAFKA_OFFSET_BEGINNING).front(),
      .end = end_ ? *end_ : topic_->known_offsets_at({0}, RD_KAFKA_OFFSET_END).front()};
  if (whole.size() <= 0) return;
  const auto take = [&](std::int32_t, const record_view& record) {
    if (record.key != run_key) visit(record.offset, record.value.value_or(""));
  };
  read_options options = reading_;
  options.slices = 1;
  for_each_record(*topic_, {&whole, 1}, take, options);
}

copy_state progress_topic::parsed(std::int64_t offset, std::string_view text) const {
  try {
    return copy_state::parse(text);
  } catch (const std::invalid_argument& failure) {
    throw std::runtime_error(fmt::format(
        "cannot use the record at offset {} of topic {}: {}. For a new copy, choose another topic "
        "with --progress-topic",
        offset, topic_->name(), failure.what()));
  }
}

std::optional<copy_state> progress_topic::last_state() const {
  std::int64_t newest = -1;
  std::string newest_text;
  for_each_text([&](std::int64_t offset, std::string_view text) {
    if (offset < newest) return;
    newest = offset;
    newest_text = text;
  });
  return newest < 0 ? std::nullopt : std::optional(parsed(newest, newest_text));
}

void progress_topic::for_each_state(std::int64_t began_at,
                                    const std::function<void(const copy_state&)>& visit) const {
  for_each_text([&](std::int64_t offset, std::string_view text) {
    if (const copy_state state = parsed(offset, text); state.began_at == began_at) visit(state);
  });
}

void progress_topic::announce_run(transaction_writer& writer) {
  commit_record(writer, run_key, "{}");
}

void progress_topic::commit(transaction_writer& writer, const copy_state& state) {
  commit_record(writer, "state", state.text());
}

void progress_topic::commit_record(transaction_writer& writer, std::string_view key,
                                   std::string_view value) {
  const record_view record{.key = key, .value = value, .encoded_headers = {"\0", 1}};
  std::string room(largest_body(record), '\0');
  std::uint8_t key_start = 0;
  batches_by_partition batches(1);
  batches[0]
      .emplace_back(room.size())
      .add(wall_clock_ms(), write_body(record, room.data(), key_start));
  end_ = writer.write(*topic_, batches).front() + 1;
  writer.commit();
}

}  // namespace keyway
