// Judges one watched and sampled topic. It sends no request, and any thread may call it.
#pragma once

#include "commands/survey/joins.hpp"
#include "commands/survey/sampling.hpp"

namespace keyway {

struct judged_topic {
  topic_row row;
  key_map keys;
};

// The keys are mapped only if the topic may be joined with another.
[[nodiscard]] judged_topic judge_topic(const sample_plan& plan, const record_sample& sample,
                                       const survey_request& request, bool may_be_joined);

}  // namespace keyway
