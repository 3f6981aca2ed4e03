#include "keys/joined_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

using line_span = std::span<const std::string_view>;

bool is_joint(char letter) noexcept {
  const char lower = ascii_lower(letter);
  const bool is_in_word = (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9') ||
                          static_cast<unsigned char>(letter) >= 0x80;
  return !is_in_word && std::string_view("\"'{}[]()").find(letter) == std::string_view::npos;
}

// A few lines may be tombstones, or the rest of a value that has a line break.
bool is_nearly_all(std::size_t part, std::size_t whole) { return 10 * part >= 8 * whole; }

std::string separator_flag(std::string_view separator) {
  // The quotes keep a separator such as '.' apart from the sentence around it.
  const std::string word = shell_word(printable(separator));
  if (separator == "\t") return "--separator tab";
  return "--separator " + (word == separator ? '\'' + word + '\'' : word);
}

// Each line that has the separator is cut at its first occurrence.
struct cut_lines {
  cut_lines(line_span lines, std::string_view separator) {
    for (const std::string_view line : lines) {
      const std::size_t at = line.find(separator);
      if (at == std::string_view::npos) continue;
      heads.push_back(line.substr(0, at));
      tails.push_back(line.substr(at + separator.size()));
    }
  }

  std::vector<std::string_view> heads;
  std::vector<std::string_view> tails;
};

std::size_t distinct(line_span texts) { return std::set(texts.begin(), texts.end()).size(); }

std::string_view commonest(const std::map<std::string_view, std::size_t>& votes) {
  if (votes.empty()) return {};
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

// Returns the separator before a JSON value, if most lines end in such a value.
std::optional<std::string> joint_before_json(line_span lines) {
  std::map<std::string_view, std::size_t> votes;
  std::size_t with_value = 0;
  std::size_t with_joint_in_key = 0;
  for (const std::string_view line : lines) {
    const std::size_t key_end =
        line.starts_with("{\"") ? std::min(json_extent(line), line.size()) : 0;
    const std::size_t value = std::min(line.find("{\"", key_end), line.find("[{\"", key_end));
    if (value == std::string_view::npos) continue;
    std::size_t start = value;
    while (start > key_end && is_joint(line[start - 1])) --start;
    // A key may end in punctuation of its own, as base64 does.
    for (std::size_t from = start; from < value; ++from) ++votes[line.substr(from, value - from)];
    ++with_value;
    if (start < value && line.find(line.substr(start, value - start), key_end) < start)
      ++with_joint_in_key;
  }
  std::string_view joint;
  for (const auto& [text, count] : votes) {
    if (is_nearly_all(count, with_value) && text.size() > joint.size()) joint = text;
  }
  if (joint.empty()) return std::nullopt;
  const auto is_tombstone = [&](std::string_view line) {
    if (line.ends_with("NULL") || line.ends_with("null")) line.remove_suffix(4);
    return line.ends_with(joint);
  };
  const auto tombstones = static_cast<std::size_t>(std::ranges::count_if(lines, is_tombstone));
  if (2 * (with_value + tombstones) <= lines.size()) return std::nullopt;
  return std::string(joint) + (with_joint_in_key > 0 ? "{" : "");
}

// Returns the first run of punctuation in most lines. Alone, the marks that join the parts of ids,
// paths and addresses are not taken for separators.
std::string_view first_joint(line_span lines) {
  std::map<std::string_view, std::size_t> votes;
  for (const std::string_view line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view run = line.substr(at, joint_size(line.substr(at)));
      if (run.size() > 1 || run.find_first_not_of("-_./@+") != std::string_view::npos) {
        ++votes[run];
        break;
      }
    }
  }
  return commonest(votes);
}

// A key has one partition, offsets count up, and times have 13 digits.
bool is_record_metadata(const cut_lines& cut) {
  constexpr std::uint64_t most_partitions = 256;
  std::map<std::string_view, std::uint64_t> homes;
  bool is_partition = true;
  bool is_time = true;
  std::size_t steps_of_one = 0;
  std::uint64_t last = 0;
  for (std::size_t at = 0; at < cut.heads.size(); ++at) {
    const auto number = parse_unsigned(cut.heads[at]);
    if (!number || cut.tails[at].starts_with('{')) return false;
    is_partition = is_partition && *number < most_partitions &&
                   homes.try_emplace(cut.tails[at], *number).first->second == *number;
    is_time = is_time && cut.heads[at].size() == 13;
    if (at > 0 && *number == last + 1) ++steps_of_one;
    last = *number;
  }
  return cut.heads.size() > 1 &&
         (is_partition || is_time || is_nearly_all(steps_of_one, cut.heads.size() - 1));
}

// Values make each line unique, while the keys before them repeat or are far shorter. Or else the
// values are a few states or amounts, whereas a key such as tenant:42 varies most at its end.
bool hides_keys(const cut_lines& cut, line_span lines) {
  const std::size_t heads = distinct(cut.heads);
  const std::size_t wholes = distinct(lines);
  std::size_t head_bytes = 0;
  std::size_t tail_bytes = 0;
  for (const std::string_view head : cut.heads) head_bytes += head.size();
  for (const std::string_view tail : cut.tails) tail_bytes += tail.size();
  const bool has_long_tails = tail_bytes > std::max(3 * head_bytes, 40 * cut.tails.size());
  const bool has_few_tails = heads >= 30 && heads > 2 * distinct(cut.tails) && heads < wholes;
  return heads > 1 && (has_long_tails || has_few_tails ||
                       (heads < wholes && is_nearly_all(wholes, lines.size())));
}

bool has_values_on_several_lines(line_span lines) {
  const auto opens = [](std::string_view line) { return line.size() > 2 && line.ends_with('{'); };
  return std::ranges::count(lines, "}") > 1 && std::ranges::count_if(lines, opens) > 1;
}

}  // namespace

std::size_t joint_size(std::string_view text) noexcept {
  constexpr std::size_t longest = 16;
  text = text.substr(0, longest);
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_joint) - text.begin());
}

std::optional<std::string> leading_numbers_note(line_span lines, std::string_view separator) {
  std::size_t field = 1;
  for (cut_lines cut(lines, separator); is_nearly_all(cut.heads.size(), lines.size()) && field < 5;
       cut = cut_lines(cut.tails, separator)) {
    // A topic's name may come before the numbers.
    const cut_lines next(cut.tails, separator);
    const bool is_topic = field == 1 && distinct(cut.heads) == 1 && is_record_metadata(next);
    if (!is_topic && !is_record_metadata(cut)) break;
    ++field;
  }
  if (field == 1) return std::nullopt;
  return fmt::format(
      "the lines seem to start with a partition, an offset or a time. If the key follows that, "
      "give "
      "{} --key-field {}",
      separator_flag(separator), field);
}

std::optional<std::string> joined_keys_note(line_span lines) {
  if (has_values_on_several_lines(lines)) {
    return "the lines look like records whose JSON values have line breaks, and no flag can find "
           "their keys: export the topic again with kcat -J";
  }
  const std::string_view joint = first_joint(lines);
  if (!joint.empty()) {
    if (auto note = leading_numbers_note(lines, joint)) return note;
  }
  std::optional<std::string> separator = joint_before_json(lines);
  if (!separator && !joint.empty()) {
    const cut_lines cut(lines, joint);
    if (is_nearly_all(cut.heads.size(), lines.size()) && hides_keys(cut, lines)) separator = joint;
  }
  if (!separator) return std::nullopt;
  return fmt::format(
      "the lines look like a key joined to a value, which would hide every hot key. If they are, "
      "give {}",
      separator_flag(*separator));
}

}  // namespace keyway
