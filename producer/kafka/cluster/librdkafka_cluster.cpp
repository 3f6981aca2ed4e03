// Asks through librdkafka, for logins that keyway cannot make itself. Its connections are shared,
// but librdkafka fails a whole request for one bad partition, so each topic has its own requests.
#include "kafka/client/librdkafka_groups.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/cluster/cluster_source.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {
namespace {

client_config for_sampling(client_config config) {
  config.set_default("keyway.prefetch.max.bytes", "8388608");
  config.set_default("max.partition.fetch.bytes", "262144");
  config.set_default("fetch.error.backoff.ms", "100");
  config.set_default("fetch.wait.max.ms", "10");
  config.set("auto.offset.reset", "error");
  config.set("check.crcs", "true");
  return config;
}

class librdkafka_cluster_source final : public cluster_source {
 public:
  explicit librdkafka_cluster_source(client_config config)
      : config_(std::move(config)),
        sampling_config_(for_sampling(config_)),
        client_(RD_KAFKA_CONSUMER, config_),
        reader_(open_reader(sampling_config_)) {}

  cluster_view view(const std::optional<std::vector<std::string>>& topics) override {
    cluster_view all = client_.listing();
    for (const std::string& name : topics.value_or(std::vector<std::string>())) {
      if (!all.topics.contains(name)) all.topics.merge(client_.listing(name).topics);
    }
    return all;
  }

  void ask(std::span<offsets_job* const> jobs) override {
    for (offsets_job* job : jobs) {
      const topic_description& layout = job->topic->layout;
      if (std::ranges::min(layout.leaders) < 0) {
        job->fail(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE, "a partition has no leader");
        continue;
      }
      offsets_answer answer =
          try_offsets_at(client_.get(), job->topic->name, all_partitions(layout.count), job->time);
      job->offsets = std::move(answer.offsets);
      job->fail(answer.error, rd_kafka_err2str(answer.error));
    }
  }

  fetch_cost fetch(std::span<read_job* const> jobs, std::uint64_t most_bytes) override {
    read_job& job = *jobs.front();
    fetch_cost cost;
    try {
      assign(job);
      while (cost.bytes < most_bytes && !job.topic->failure && offsets_in(job.ranges) > 0) {
        const std::optional<consumed_record> record = reader_.poll(std::chrono::milliseconds(100));
        if (!record) {
          follow_positions(job);
          break;
        }
        cost.bytes += take(*record, job);
      }
    } catch (const reader_error& failure) {
      job.fail(static_cast<rd_kafka_resp_err_t>(failure.code()), failure.what());
    }
    if (job.error != RD_KAFKA_RESP_ERR_NO_ERROR || job.topic->failure ||
        offsets_in(job.ranges) == 0) {
      reader_.assign({});
      assigned_ = nullptr;
    }
    return cost;
  }

  std::unique_ptr<group_source> groups(const partition_counts& topics) override {
    return librdkafka_groups(client_, config_, topics);
  }

 private:
  void assign(const read_job& job) {
    if (std::exchange(assigned_, job.topic) == job.topic) return;
    std::map<topic_partition, std::int64_t> starts;
    for (const offset_range& range : job.ranges) {
      if (range.size() > 0) starts[{job.topic->name, range.partition}] = range.begin;
    }
    reader_.assign(starts);
  }

  // Returns the record's size.
  std::size_t take(const consumed_record& record, read_job& job) {
    const record_view view{.offset = record.offset,
                           .timestamp = record.timestamp,
                           .key = record.key,
                           .value = record.value,
                           .encoded_headers = {}};
    offset_range& range =
        *std::ranges::find(job.ranges, record.source.partition, &offset_range::partition);
    if (record.offset < range.end) job.visit(range.partition, view);
    range.begin = job.wants_one_batch ? range.end : std::min(record.offset + 1, range.end);
    if (range.size() == 0) reader_.pause(record.source);
    return view.size();
  }

  // A position also passes transaction markers and aborted records.
  void follow_positions(read_job& job) const {
    for (offset_range& range : job.ranges) {
      if (range.size() == 0) continue;
      const auto position = reader_.position({job.topic->name, range.partition});
      range.begin = std::clamp(position.value_or(range.begin), range.begin, range.end);
    }
  }

  client_config config_;
  client_config sampling_config_;
  client client_;
  reader reader_;
  const cluster_topic* assigned_ = nullptr;
};

}  // namespace

std::unique_ptr<cluster_source> librdkafka_cluster(client_config config) {
  return std::make_unique<librdkafka_cluster_source>(std::move(config));
}

}  // namespace keyway
