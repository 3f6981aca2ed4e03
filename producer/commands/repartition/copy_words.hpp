// Puts a copy's cautions, steps and outcome into sentences, for both the text and the JSON.
#pragma once

#include "commands/repartition/copy_plan.hpp"
#include "kafka/copy/copier.hpp"

namespace keyway {

struct copy_subject {
  const copy_order& order;
  const source_facts& source;
  const copy_plan& plan;
  std::string cluster_flags;  // These are for printed commands. Each has a space before it.
};

// These say what the copy cannot keep or do, on this topic.
[[nodiscard]] std::vector<std::string> copy_cautions(const copy_subject& subject);
[[nodiscard]] std::vector<std::string> copy_steps(const copy_subject& subject);

[[nodiscard]] std::string retention_words(const copy_subject& subject);

[[nodiscard]] std::vector<std::string> outcome_problems(const copy_subject& subject,
                                                        const finished_copy& done);
[[nodiscard]] std::vector<std::string> outcome_notes(const copy_subject& subject,
                                                     const finished_copy& done);

}  // namespace keyway
