#include "commands/grow/growth_plan.hpp"

#include "kafka/topic/watch.hpp"

namespace keyway {
namespace {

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
      audit_newest(records, topic.state_topic_name(), question.choice->suspects(step),
                   question.sample, on_progress);
  chosen_partitioner chosen = question.choice->for_new(step, sample, earlier);
  watch_result watched = watch_topic(records, question.watch_time, on_progress);
  watched.topic.is_sample_whole = sample.is_whole;
  if (chosen.keeps_aborted_fit) {
    watched.notes.emplace_back(
        "this growth keeps the fit of the aborted growth, because producers may have it. For a new "
        "fit, give a spec from keyway plan --balance as --partitioner");
  }
  const partitioner& source = chosen.source;
  growth_facts facts{
      .topic = conditions_of(records, topic.state_topic_name()),
      .change = assess_change(source, step, sample.written, *sample.places, topic.times()),
      .way = question.way};
  if (!question.way.is_external) facts.refusal = refusal_to_grow(topic, step.to);
  return {.facts = std::move(facts),
          .written = std::move(sample.written),
          .live = std::move(watched.topic),
          .moves = probe_growth(source, step, sample.places->keys()),
          .notes = std::move(watched.notes),
          .new_fit = std::move(chosen.new_fit)};
}

}  // namespace keyway
