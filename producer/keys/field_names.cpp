#include "keys/field_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Removes case and punctuation, so that COUNT(*) becomes "count" and messageKey "messagekey".
std::string bare_name(std::string_view name) {
  std::string bare;
  for (const char letter : name.substr(0, 40)) {
    if (std::string_view(" _-()*").find(letter) == std::string_view::npos) {
      bare += ascii_lower(letter);
    }
  }
  return bare;
}

std::size_t named_fields(std::span<const std::string> names) {
  return names.size() - static_cast<std::size_t>(std::ranges::count(names, ""));
}

}  // namespace

field_role role_of(std::string_view name) {
  constexpr std::array<std::string_view, 7> keys{"key",      "keys",         "messagekey", "msgkey",
                                                 "kafkakey", "partitionkey", "recordkey"};
  constexpr std::array<std::string_view, 12> counts{
      "count",    "n",         "cnt",  "count1",     "countstar",   "records",
      "messages", "frequency", "freq", "numrecords", "recordcount", "messagecount"};
  const std::string bare = bare_name(name);
  if (std::ranges::find(keys, bare) != keys.end()) return field_role::key;
  if (std::ranges::find(counts, bare) != counts.end()) return field_role::count;
  if (bare == "partition" || bare == "partitionid" || bare == "kafkapartition")
    return field_role::partition;
  if (bare == "timestamp" || bare == "ts" || bare == "createtime" || bare == "kafkatimestamp")
    return field_role::time;
  return bare == "value" || bare == "payload" ? field_role::value : field_role::other;
}

bool same_name(std::string_view one, std::string_view other) noexcept {
  return std::ranges::equal(trim(one), trim(other), {}, ascii_lower, ascii_lower);
}

std::optional<std::size_t> only_field(std::span<const std::string> names, field_role role) {
  std::optional<std::size_t> match;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (role_of(names[at]) != role) continue;
    if (match) return std::nullopt;
    match = at;
  }
  return match;
}

std::optional<std::size_t> default_time_field(std::span<const std::string> names) {
  if (const auto usual = only_field(names, field_role::time)) return usual;
  for (const std::string_view wanted :
       {"timestamp", "timestampms", "logappendtime", "messagetimestamp", "recordtimestamp",
        "rowtime", "time", "datetime"}) {
    const auto match = std::ranges::find(names, wanted, bare_name);
    if (match != names.end()) return static_cast<std::size_t>(match - names.begin());
  }
  return std::nullopt;
}

std::optional<std::size_t> default_key_field(std::span<const std::string> names,
                                             const input_options& options) {
  if (const auto key = only_field(names, field_role::key)) return key;
  // The result of a GROUP BY has one field and its count.
  std::vector<std::size_t> others;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool is_count = role_of(names[at]) == field_role::count ||
                          (options.count_field && same_name(names[at], *options.count_field));
    if (!is_count && !names[at].empty()) others.push_back(at);
  }
  if (others.size() == 1 && named_fields(names) == 2) return others[0];
  return std::nullopt;
}

std::optional<std::size_t> default_count_field(std::span<const std::string> names,
                                               std::string_view key_name,
                                               std::vector<std::string>& notes) {
  const auto is_count = [&](const std::string& name) {
    return role_of(name) == field_role::count && name != key_name;
  };
  const auto match = std::ranges::find_if(names, is_count);
  if (match == names.end()) return std::nullopt;
  // Among many fields, or beside a value, such a field is more likely to be data of one record.
  if (named_fields(names) > 3 || only_field(names, field_role::value) ||
      std::ranges::count_if(names, is_count) > 1) {
    notes.push_back(fmt::format(
        "read each row as one record. If \"{0}\" is a record count, give --count-field '{0}'",
        *match));
    return std::nullopt;
  }
  notes.push_back(
      fmt::format("read \"{}\" as the record count of each row. If each row is one record, give "
                  "--count-field none",
                  *match));
  return static_cast<std::size_t>(match - names.begin());
}

std::string listed_names(std::span<const std::string> names, bool numbered) {
  constexpr std::size_t most = 40;
  std::string list;
  for (std::size_t at = 0; at < std::min(names.size(), most); ++at) {
    list += fmt::format("{}{}\"{}\"", at == 0 ? "" : ", ",
                        numbered ? fmt::format("{} ", at + 1) : "", names[at].substr(0, 40));
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

}  // namespace keyway
