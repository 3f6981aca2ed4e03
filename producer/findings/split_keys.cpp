#include "findings/split_keys.hpp"

#include <numeric>
#include <set>

#include "base/json_text.hpp"

namespace keyway {
namespace {

constexpr std::size_t framing_size = 5;  // The framing is a zero byte and the schema's id.

std::optional<std::uint32_t> framed_id(std::string_view key) {
  if (key.size() <= framing_size || key[0] != 0) return std::nullopt;
  std::uint32_t id = 0;
  for (const char byte : key.substr(1, 4)) id = (id << 8U) | static_cast<unsigned char>(byte);
  return id;
}

// Binary keys can start with a zero too. They then seem to have many different ids, or the id 0.
bool has_several_schemas(const key_index& keys, bool has_registry) {
  constexpr std::size_t most_schemas = 32;
  std::set<std::uint32_t> ids;
  bool may_be_longs = !has_registry;
  for (key_id key = 0; key < keys.size() && ids.size() <= most_schemas; ++key) {
    const auto id = framed_id(keys.key(key).text());
    if (id) ids.insert(*id);
    if (id && keys.key(key).size() != 8) may_be_longs = false;
  }
  return ids.size() > 1 && ids.size() <= most_schemas && !ids.contains(0) && !may_be_longs;
}

// Writes JSON with no spacing, and with each object's members sorted. Throws bad_json.
std::string sorted_json(std::string_view value) {
  if (!value.starts_with('{') && !value.starts_with('[')) return std::string(value);
  std::vector<json_member> members;
  if (parse_json(value, members).size() < value.size()) return std::string(value);
  if (value[0] == '{') std::ranges::stable_sort(members, {}, &json_member::name);
  std::string text(1, value[0]);
  for (const json_member& member : members)
    text.append(member.name).append(sorted_json(member.value)) += ',';
  return text += value.back();
}

// Returns none unless the text is a JSON object.
std::optional<std::string> sorted_object(std::string_view text) {
  if (!text.starts_with('{')) return std::nullopt;
  try {
    return sorted_json(text);
  } catch (const bad_json&) {
    return std::nullopt;
  }
}

std::string_view unframed(std::string_view key) {
  return framed_id(key) ? key.substr(framing_size) : key;
}

// Returns what two keys have in common if they are one key, or none if the key can have no twin.
std::optional<std::string> contents_of(std::string_view key, bool ignores_schema_ids) {
  const std::string_view body = unframed(key);
  std::string framing(key.substr(0, key.size() - body.size()));
  const bool drops_id = ignores_schema_ids && !framing.empty();
  if (drops_id) framing.resize(1);
  if (const auto sorted = sorted_object(body)) return framing + *sorted;
  return drops_id ? std::optional(framing.append(body)) : std::nullopt;
}

// Maps each key to the first key that has the same contents.
std::vector<key_id> first_twins(const key_index& keys, bool has_registry) {
  std::vector<key_id> twins(keys.size());
  std::iota(twins.begin(), twins.end(), key_id{0});
  const bool ignores_schema_ids = has_several_schemas(keys, has_registry);
  std::unordered_map<std::string, key_id> by_contents;
  for (key_id& key : twins) {
    const std::string_view bytes = keys.key(key).text();
    if (!bytes.starts_with('{') && !bytes.starts_with('\0')) continue;
    if (auto contents = contents_of(bytes, ignores_schema_ids))
      key = by_contents.try_emplace(*std::move(contents), key).first->second;
  }
  return twins;
}

template <class Value>
void add_once(std::vector<Value>& sorted, Value value) {
  const auto at = std::ranges::lower_bound(sorted, value);
  if (at == sorted.end() || *at != value) sorted.insert(at, value);
}

}  // namespace

std::vector<split_key> find_split_keys(const key_index& keys, std::span<const key_place> places,
                                       bool has_registry) {
  constexpr std::int32_t unseen = -1;
  constexpr std::int32_t several = -2;
  const std::vector<key_id> twins = first_twins(keys, has_registry);
  std::vector<std::int32_t> homes(keys.size(), unseen);
  for (const key_place& place : places) {
    std::int32_t& home = homes[twins[place.key]];
    home = home == unseen || home == place.partition ? place.partition : several;
  }
  std::vector<split_key> split;
  std::unordered_map<key_id, std::size_t> rows;
  for (const key_place& place : places) {
    if (homes[twins[place.key]] != several) continue;
    const std::string_view bytes = keys.key(place.key).text();
    const auto [row, is_new] = rows.try_emplace(twins[place.key], split.size());
    split_key& entry = is_new ? split.emplace_back() : split[row->second];
    if (!is_new && unframed(bytes) != unframed(entry.key)) entry.is_respelled = true;
    if (is_new || bytes < entry.key) entry.key = bytes;
    entry.records += place.records;
    add_once(entry.partitions, place.partition);
    if (const auto id = framed_id(bytes)) add_once(entry.schema_ids, *id);
  }
  for (split_key& entry : split) {
    if (entry.schema_ids.size() == 1) entry.schema_ids.clear();
  }
  std::ranges::sort(split, [](const split_key& left, const split_key& right) {
    return left.records != right.records ? left.records > right.records : left.key < right.key;
  });
  return split;
}

}  // namespace keyway
