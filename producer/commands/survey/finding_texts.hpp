// Words the findings that only a survey has. Every result is printable.
#pragma once

#include "commands/survey/capacity.hpp"
#include "commands/survey/survey.hpp"
#include "findings/finding_words.hpp"
#include "kafka/cluster/cluster_source.hpp"

namespace keyway {

// Joins the words that `plan -b` prints into sentences that stand alone.
[[nodiscard]] std::string sentence_of(const finding_words& words);

struct unread_words {
  std::string brief;
  std::string text;
  std::string flags = {};  // Another survey of the topic should add these.
};

[[nodiscard]] unread_words words_of(const unread_topic& failure);

[[nodiscard]] std::string empty_text(bool is_sample_whole);
[[nodiscard]] std::string idle_since_growth_text(const audit_result& written);
// `is_compacted` is empty if the topic's config could not be read.
[[nodiscard]] std::string old_split_text(const audit_result& written,
                                         std::optional<bool> is_compacted);
[[nodiscard]] std::string few_keys_text(const verdict& skew, const stream_summary& stream);
[[nodiscard]] std::string shortage_text(const std::string& group, const shortage& found);
[[nodiscard]] std::string unfinished_growth_text(const growth_history& history);
[[nodiscard]] std::string idle_consumers_text(const std::string& group, std::size_t idle,
                                              std::size_t members);
[[nodiscard]] std::string size_text(const cluster_size& size);

}  // namespace keyway
