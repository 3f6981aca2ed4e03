#include <fmt/core.h>
#include <re2/re2.h>

#include <mutex>

#include "base/clock.hpp"
#include "base/output_file.hpp"
#include "base/progress_bar.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/topic_flags.hpp"
#include "cli/values.hpp"
#include "commands/commands.hpp"
#include "commands/survey/reports.hpp"
#include "commands/survey/surveyor.hpp"
#include "kafka/client/admin.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

std::vector<std::string> parse_join(const std::string& text) {
  std::set<std::string> topics;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string name(trim(std::string_view(text).substr(start, end - start)));
    if (!is_topic_name(name))
      refuse_value("--join", text, "give topic names with commas between, as in orders,payments");
    topics.insert(name);
    start = end + 1;
  }
  if (topics.size() < 2 || topics.size() > 100)
    refuse_value("--join", text, "give from 2 to 100 different topics, as in orders,payments");
  return {topics.begin(), topics.end()};
}

std::function<bool(const std::string&)> parse_topic_pattern(const std::string& text) {
  const auto pattern = std::make_shared<RE2>(text, RE2::Quiet);
  if (!pattern->ok()) {
    refuse_value(
        "--topics", text,
        pattern->error() + "; give a regular expression for whole names, such as 'orders.*'");
  }
  return [pattern](const std::string& name) { return RE2::FullMatch(name, *pattern); };
}

class survey_topics final : public command {
 public:
  command_help describe() override {
    command_help help{
        .name = "survey",
        .summary = "Find the topics of a cluster that are skewed, mixed or short of partitions.",
        .example = "keyway survey -b broker:9092 --html survey.html",
        .arguments = source_.arguments()};
    help.add(
        {repeated("-t,--topic", "TOPIC", topics_, "Survey only this topic; may be repeated"),
         single("--topics", "REGEX", pattern_, "Survey only the topics whose whole name matches"),
         toggle(
             "--internal", includes_internal_,
             "Include the topics that Kafka, Streams, Connect and MirrorMaker keep for themselves"),
         repeated("--join", "A,B", joins_,
                  "Topics that are joined, and so must be partitioned alike; may be repeated"),
         single("--fail-on", "warning|error", fail_on_,
                "Exit 1 on a finding of this severity or worse, or if something could not be read"),
         json_toggle(json_),
         single("--html", "FILE", html_, "Also write the survey as one self-contained page"),
         single("--prometheus", "FILE", metrics_,
                "Also write metrics for node_exporter's textfile collector"),
         single("--sample", "N", sample_,
                "Read at most the newest N records of each topic (default 20,000, at least 100)"),
         single("--max-bytes", "SIZE", max_bytes_,
                "Read at most about this much in all (default 2GiB, at least 1MiB)"),
         single("--rate", "SIZE", rate_, "Read at most this much a second (default 20MiB)"),
         single("--watch", "DURATION", watch_,
                "How long to measure rates and commits (default 2s, or 6s if there is lag)"),
         repeated("--partitioner", "SPEC", specs_,
                  "A partitioner to try besides the known ones, such as your own; may be repeated"),
         state_topic_argument(state_topic_)});
    for (const argument& flag : source_.fetch_arguments()) {
      if (flag.names != "--slices") help.add({flag});
    }
    return help;
  }

  int run() override {
    const auto start = std::chrono::steady_clock::now();
    if (!source_.load()) throw std::invalid_argument("give the cluster to survey: -b BROKERS");
    const survey_request request = read_request();
    const read_limits limits{.most_bytes = parse_size("--max-bytes", max_bytes_, 1U << 20U),
                             .bytes_a_second = parse_size("--rate", rate_, 16U << 10U),
                             .patience = source_.options().patience};
    std::optional<severity> fail_on;
    if (fail_on_) {
      fail_on = static_cast<severity>(
          1 + parse_choice("--fail-on", *fail_on_, std::span(severity_names).subspan(1)));
    }
    if (html_ && html_ == metrics_)
      throw std::invalid_argument("--html and --prometheus name the same file: give each its own");
    std::optional<output_file> page;
    std::optional<output_file> metrics;
    if (html_) page.emplace("--html", *html_, source_.typed().words);
    if (metrics_) metrics.emplace("--prometheus", *metrics_, source_.typed().words);

    cluster_reader cluster(source_.config(), source_.choice(), limits);
    if (!cluster.fallback_reason().empty())
      tell("note", "fetching through librdkafka, which is slower: " + cluster.fallback_reason());
    progress_bar bar;
    survey_result survey = survey_cluster(cluster, request, bar.handler());
    bar.clear();
    survey.brokers = source_.config().get("bootstrap.servers").value_or("");
    survey.omits_secrets = source_.typed().omits_secrets;
    survey.finished_at = wall_clock_ms();
    survey.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    if (!registry_failure_.empty()) tell("note", "keys are shown as bytes: " + registry_failure_);
    print(json_ ? survey_json(survey) : survey_text(survey));
    if (page) {
      page->write(survey_html(survey));
      page->commit();
    }
    if (metrics) {
      metrics->write(survey_metrics(survey));
      metrics->commit();
    }
    const std::uint64_t failures = fail_on ? survey.failures_at(*fail_on) : 0;
    if (failures == 0) return exit_done;
    tell("check failed", fmt::format("{1} under --fail-on {0}", fail_on_.value_or(""),
                                     counted(failures, "finding")));
    return exit_failed;
  }

 private:
  survey_request read_request() {
    survey_request request;
    for (const std::string& topic : topics_) request.named.insert(parse_topic(topic));
    if (pattern_) request.matches = parse_topic_pattern(*pattern_);
    request.includes_internal = includes_internal_;
    for (const std::string& join : joins_) request.joins.push_back(parse_join(join));
    request.partitioners = specs_.empty() ? std::vector<std::string>{"murmur2"} : specs_;
    for (const std::string& spec : specs_) partitioner(spec, partition_count(1));
    request.state_topic = parse_state_topic(state_topic_, "");
    request.most_offsets = static_cast<std::uint64_t>(parse_real("--sample", sample_, 100, 1e7));
    if (watch_) request.watch = parse_duration("--watch", *watch_);
    request.has_registry = source_.registry() != nullptr;
    request.decode_keys = [this](const std::vector<hot_key*>& keys, const std::string& topic) {
      decode(keys, topic);
    };
    request.is_compacted = [this](const std::string& topic) { return is_compacted(topic); };
    request.next.cluster = source_.typed().words;
    if (state_topic_) request.next.state_topic = {"--state-topic", *state_topic_};
    return request;
  }

  // A survey does not need the DescribeConfigs permission, so a failure is no error.
  std::optional<bool> is_compacted(const std::string& topic) {
    const std::lock_guard lock(admin_mutex_);
    try {
      if (!admin_) admin_.emplace(source_.config());
      return admin_->settings_of(topic).is_compacted();
    } catch (const admin_error&) {
      return std::nullopt;
    }
  }

  // A registry that has failed once is not asked again, or each topic would wait for it.
  void decode(const std::vector<hot_key*>& keys, const std::string& topic) {
    const std::lock_guard lock(registry_mutex_);
    try {
      if (registry_failure_.empty()) source_.decode_keys(keys, topic, std::nullopt);
    } catch (const std::runtime_error& failure) {
      registry_failure_ = failure.what();
    }
  }

  topic_flags source_;
  std::vector<std::string> topics_;
  std::vector<std::string> joins_;
  std::vector<std::string> specs_;
  std::optional<std::string> pattern_;
  std::optional<std::string> fail_on_;
  std::optional<std::string> html_;
  std::optional<std::string> metrics_;
  std::optional<std::string> watch_;
  std::optional<std::string> state_topic_;
  std::string sample_ = "20000";
  std::string max_bytes_ = "2GiB";
  std::string rate_ = "20MiB";
  bool includes_internal_ = false;
  bool json_ = false;

  std::mutex admin_mutex_;
  std::optional<admin> admin_;
  std::mutex registry_mutex_;
  std::string registry_failure_;
};

}  // namespace

std::unique_ptr<command> survey_command() { return std::make_unique<survey_topics>(); }

}  // namespace keyway
