#include "commands/grow/growth_plan.hpp"

#include "kafka/topic/watch.hpp"

namespace keyway {
namespace {

// Returns the base for an `elastic` that was given none. After an earlier growth, the base is lower
// than the topic's count.
partition_count likely_base(const audit_result& written, const std::vector<growth_terms>& earlier) {
  if (const topic_writer* leader = written.leader();
      leader != nullptr && leader->count == written.count) {
    const auto base = leader->source.options().find("base");
    return leader->source.is_elastic() ? partition_count(std::stoi(base->second)) : written.count;
  }
  const std::optional<growth_terms> last = last_not_aborted(earlier);
  if (!last || !last->base || last->base > written.count.value()) return written.count;
  return partition_count(static_cast<std::int32_t>(*last->base));
}

std::optional<std::string> refusal_to_grow(growing_topic& topic, partition_count count) {
  try {
    topic.controller().try_growing(topic.name(), count);
    return std::nullopt;
  } catch (const admin_error& failure) {
    const bool is_denied = failure.code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
    return failure.what() +
           std::string(is_denied ? "; ask for the Alter permission on it, or use --external" : "");
  }
}

}  // namespace

growth_plan plan_growth(growing_topic& topic, const growth_question& question,
                        const progress_handler& on_progress) {
  const topic_access& records = topic.records();
  const growth_step step = question.step;
  const std::vector<growth_terms> earlier = topic.growths();
  audited_sample sample =
      audit_newest(records, partitioner(question.spec, step.from), question.sample, on_progress);
  watch_result watched = watch_topic(records, question.watch_time, on_progress);
  watched.topic.is_sample_whole = sample.is_whole;
  const partitioner source(question.spec, likely_base(sample.written, earlier));
  const key_index& keys = sample.places->keys();
  growth_facts facts{.topic = conditions_of(records, topic.state_topic_name()),
                     .change = assess_change(source, step, sample.written, keys, topic.times()),
                     .way = question.way};
  if (!question.way.is_external) facts.refusal = refusal_to_grow(topic, step.to);
  return {.facts = std::move(facts),
          .written = std::move(sample.written),
          .live = std::move(watched.topic),
          .moves = probe_growth(source, step, keys),
          .notes = std::move(watched.notes)};
}

}  // namespace keyway
