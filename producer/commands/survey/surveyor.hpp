// Runs a survey: watches the cluster, samples and judges each topic, and then compares the topics.
#pragma once

#include "commands/survey/request.hpp"
#include "commands/survey/survey.hpp"
#include "kafka/cluster/cluster_reader.hpp"

namespace keyway {

// Throws std::runtime_error only if the whole cluster stops answering.
[[nodiscard]] survey_result survey_cluster(cluster_reader& cluster, const survey_request& request,
                                           const progress_handler& on_progress);

}  // namespace keyway
