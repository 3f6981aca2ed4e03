#include "kafka/direct/topic_requests.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>

namespace keyway {
namespace {

constexpr api metadata_with_ids_api{.key = 3, .version = 10};    // since Kafka 2.8
constexpr api metadata_with_epochs_api{.key = 3, .version = 7};  // since Kafka 2.1
constexpr api offsets_with_epochs_api{.key = 2, .version = 4};   // since Kafka 2.1
constexpr api epoch_end_api{.key = 23, .version = 3};            // since Kafka 2.3
// These two are for librdkafka's mock cluster.
constexpr api plain_metadata_api{.key = 3, .version = 2};
constexpr api plain_offsets_api{.key = 2, .version = 2};

constexpr std::size_t topic_id_size = 16;
constexpr std::int32_t not_a_replica = -1;

std::optional<std::string> topic_id_text(std::string_view bytes) {
  if (bytes.find_first_not_of('\0') == std::string_view::npos) return std::nullopt;
  std::array<unsigned char, 25> padded{};
  EVP_EncodeBlock(padded.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(topic_id_size));
  std::string text(padded.begin(), padded.begin() + 22);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

class metadata_parser {
 public:
  metadata_parser(cursor& input, std::int16_t version)
      : input_(&input),
        is_compact_(version >= metadata_with_ids_api.version),
        has_epochs_(version >= metadata_with_epochs_api.version) {}

  cluster_view take_view() {
    cluster_view view;
    end_structure();                   // the header
    if (has_epochs_) input_->skip(4);  // the throttle
    take_each([&] {
      broker_address& address = view.brokers[number()];
      address.host = text();
      address.port = number();
      text();  // the rack
      end_structure();
    });
    text();           // the cluster's id
    input_->skip(4);  // the controller
    take_each([&] { take_topic(view); });
    return view;
  }

 private:
  struct partition_row {
    std::int32_t leader = -1;
    std::int32_t epoch = -1;
    std::vector<std::int32_t> replicas;
    std::vector<std::int32_t> in_sync;
  };

  void take_topic(cluster_view& view) {
    const auto error = take_error(*input_);
    listed_topic& listed = view.topics[std::string(text())] = {.error = error};
    const auto id = topic_id_text(input_->bytes(is_compact_ ? topic_id_size : 0));
    input_->skip(1);  // whether it is internal
    std::map<std::int32_t, partition_row> rows;
    take_each([&] {
      input_->skip(2);  // an error shows as a missing leader
      partition_row& row = rows[number()];
      row.leader = number();
      if (has_epochs_) row.epoch = number();
      row.replicas = numbers();
      row.in_sync = numbers();
      if (has_epochs_) numbers();  // the offline replicas
      end_structure();
    });
    if (is_compact_) input_->skip(4);  // the permitted operations
    end_structure();
    if (input_->has_failed() || error != RD_KAFKA_RESP_ERR_NO_ERROR || rows.empty()) return;
    topic_description topic{.count = partition_count(static_cast<std::int32_t>(rows.size())),
                            .id = id};
    for (auto& [partition, row] : rows) {
      if (partition != std::ssize(topic.leaders)) input_->fail("");
      topic.leaders.push_back(row.leader);
      topic.epochs.push_back(row.epoch);
      topic.replicas.push_back(std::move(row.replicas));
      topic.in_sync.push_back(std::move(row.in_sync));
    }
    listed.layout = std::move(topic);
  }

  template <class Take>
  void take_each(const Take& take_item) {
    is_compact_ ? take_compact_array(*input_, take_item) : take_array(*input_, take_item);
  }
  std::int32_t number() { return input_->big_endian<std::int32_t>(); }
  std::vector<std::int32_t> numbers() {
    std::vector<std::int32_t> all;
    take_each([&] { all.push_back(number()); });
    return all;
  }
  std::string_view text() {
    return is_compact_ ? take_compact_string(*input_) : take_string(*input_);
  }
  void end_structure() {
    if (is_compact_) skip_tags(*input_);
  }

  cursor* input_;
  bool is_compact_;
  bool has_epochs_;
};

// Returns the rows as offsets, or throws for the first that has an error.
offsets_by_partition offsets_from(const broker_link& link, const std::vector<offset_row>& rows,
                                  const led_partitions& partitions) {
  offsets_by_partition offsets;
  for (const auto& [topic, partition, error, offset] : rows) {
    if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) refuse_topic(topic, error);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
      link.fail(fmt::format("partition {}: {}", partition, rd_kafka_err2str(error)));
    if (partitions.contains(partition)) offsets[partition] = offset;
  }
  if (offsets.size() != partitions.size()) link.fail("its response is malformed");
  return offsets;
}

template <class Take>
std::vector<offset_row> take_offset_rows(const broker_link& link, cursor input,
                                         const Take& take_row) {
  std::vector<offset_row> rows;
  input.skip(4);  // the throttle
  take_array(input, [&] {
    const std::string topic(take_string(input));
    take_array(input, [&] { take_row(input, rows.emplace_back(offset_row{.topic = topic})); });
  });
  link.require_well_formed(input);
  return rows;
}

void require_known(const broker_link& link, const offsets_by_partition& offsets) {
  for (const auto& [partition, offset] : offsets) {
    if (offset < 0) link.fail(fmt::format("it has no offsets for partition {} yet", partition));
  }
}

bool has_epochs(const led_partitions& partitions) {
  return std::ranges::all_of(partitions, [](const auto& each) { return each.second >= 0; });
}

}  // namespace

cluster_view request_listing(broker_link& link,
                             const std::optional<std::vector<std::string>>& topics) {
  const std::vector<std::string> names = topics.value_or(std::vector<std::string>());
  api kind = metadata_with_ids_api;
  request_body body;
  if (link.supports(kind)) {
    body.put_no_tags().put_varint(topics ? names.size() + 1 : 0);
    for (const std::string& name : names)
      body.put_raw(std::string(topic_id_size, '\0')).put_compact_string(name).put_no_tags();
    body.put(std::int8_t{0});                 // do not create them
    body.put(std::int16_t{0}).put_no_tags();  // neither list of permitted operations
  } else {
    const bool has_epochs = link.supports(metadata_with_epochs_api);
    kind = has_epochs ? metadata_with_epochs_api : plain_metadata_api;
    body.put(topics ? static_cast<std::int32_t>(names.size()) : -1);
    for (const std::string& name : names) body.put_string(name);
    if (has_epochs) body.put(std::int8_t{0});
  }
  cursor input = link.ask(kind, body);
  cluster_view view = metadata_parser(input, kind.version).take_view();
  link.require_well_formed(input);
  return view;
}

broker_view request_view(broker_link& link, const std::string& topic) {
  return request_listing(link, std::vector{topic}).of(topic);
}

std::vector<offset_row> request_offset_rows(broker_link& link, const offset_questions& questions,
                                            bool reads_committed) {
  const bool sends_epochs = std::ranges::all_of(
      questions, [](const auto& each) { return has_epochs(each.second.partitions); });
  request_body body;
  body.put(not_a_replica).put(static_cast<std::int8_t>(reads_committed));
  body.put(static_cast<std::int32_t>(questions.size()));
  for (const auto& [topic, question] : questions) {
    body.put_string(topic).put(static_cast<std::int32_t>(question.partitions.size()));
    for (const auto& [partition, epoch] : question.partitions) {
      body.put(partition);
      if (sends_epochs) body.put(epoch);
      body.put(question.time);
    }
  }
  const cursor answer = link.ask(sends_epochs ? offsets_with_epochs_api : plain_offsets_api, body);
  return take_offset_rows(link, answer, [&](cursor& input, offset_row& row) {
    row.partition = input.big_endian<std::int32_t>();
    row.error = take_error(input);
    input.skip(8);  // the timestamp
    row.offset = input.big_endian<std::int64_t>();
    if (sends_epochs) input.skip(4);
  });
}

offsets_by_partition request_offsets(broker_link& link, const std::string& topic,
                                     const led_partitions& partitions, std::int64_t time,
                                     bool reads_committed) {
  const offset_questions questions{{topic, {.partitions = partitions, .time = time}}};
  offsets_by_partition offsets =
      offsets_from(link, request_offset_rows(link, questions, reads_committed), partitions);
  if (time < 0) require_known(link, offsets);
  return offsets;
}

std::optional<offsets_by_partition> request_log_ends(broker_link& link, const std::string& topic,
                                                     const led_partitions& partitions) {
  if (!has_epochs(partitions) || !link.supports(epoch_end_api)) return std::nullopt;
  request_body body;
  body.put(not_a_replica);
  body.put(std::int32_t{1}).put_string(topic).put(static_cast<std::int32_t>(partitions.size()));
  // The current epoch ends where the leader's log does.
  for (const auto& [partition, epoch] : partitions) body.put(partition).put(epoch).put(epoch);
  const auto take_row = [](cursor& input, offset_row& row) {
    row.error = take_error(input);
    row.partition = input.big_endian<std::int32_t>();
    input.skip(4);  // the epoch
    row.offset = input.big_endian<std::int64_t>();
  };
  offsets_by_partition ends = offsets_from(
      link, take_offset_rows(link, link.ask(epoch_end_api, body), take_row), partitions);
  require_known(link, ends);
  return ends;
}

}  // namespace keyway
