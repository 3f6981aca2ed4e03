// Puts a copy's cautions, steps and outcome into sentences, for both the text and the JSON.
#pragma once

#include "commands/repartition/copy_plan.hpp"
#include "kafka/copy/copier.hpp"

namespace keyway {

struct copy_subject {
  const copy_order& order;
  const source_facts& source;
  const copy_plan& plan;
};

// These say what the copy cannot keep or do, on this topic.
[[nodiscard]] std::vector<std::string> copy_cautions(const copy_subject& subject);
[[nodiscard]] std::vector<std::string> copy_steps(const copy_subject& subject);

// True if keys are so far out of the order of time, or in such a topic, that readers may be harmed.
[[nodiscard]] bool is_order_in_doubt(const copy_state& state, const source_facts& source);

[[nodiscard]] std::vector<std::string> outcome_notes(const copy_subject& subject,
                                                     const finished_copy& done);
[[nodiscard]] std::string late_words(const copy_state& state, const source_facts& source);

}  // namespace keyway
