// Words the findings about a live topic.
#pragma once

#include "findings/live_evidence.hpp"

namespace keyway {

struct finding_words {
  std::string headline;
  std::string detail;
  std::string next = {};  // This says what to do about it.

  [[nodiscard]] std::string body() const { return next.empty() ? detail : detail + ' ' + next; }
  [[nodiscard]] std::string text() const { return headline + ' ' + body(); }
};

// Returns the name that JSON uses.
[[nodiscard]] const char* trouble_name(trouble cause) noexcept;

// Returns a phrase such as "partitions 1, 2 and 5".
[[nodiscard]] std::string partitions_words(const std::vector<std::int32_t>& partitions);

// Says for how long the topic was watched.
[[nodiscard]] std::string watched_text(const live_topic& topic);

[[nodiscard]] finding_words words_of(const live_finding& finding, const live_evidence& live,
                                     const verdict& skew);

}  // namespace keyway
