// Findings about the way that producers place a live topic's records, in sentences.
#pragma once

#include "commands/plan/decision_words.hpp"

namespace keyway {

// For a misplacement, split keys or a switch of writer.
[[nodiscard]] finding_words writer_finding_words(const live_finding& finding,
                                                 const live_evidence& live);

// What was measured of keyless records that are not even, and what may cause it.
[[nodiscard]] finding_words uneven_keyless_words(const live_topic& topic, bool may_be_sticky);

}  // namespace keyway
