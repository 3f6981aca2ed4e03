// Words the findings about how producers place a live topic's records.
#pragma once

#include "findings/finding_words.hpp"

namespace keyway {

// The finding must be a misplacement, split keys or a switch of writer.
[[nodiscard]] finding_words writer_finding_words(const live_finding& finding,
                                                 const live_evidence& live);

// Says how uneven the keyless records are, and what may cause that.
[[nodiscard]] finding_words uneven_keyless_words(const live_topic& topic, bool may_be_sticky);

}  // namespace keyway
