#include "keys/key_spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/text.hpp"

namespace keyway {
namespace {

// Returns the paths of the members of a JSON object, and of those one level down.
std::vector<std::string> member_paths(std::string_view text, int levels) {
  constexpr std::size_t most_members = 12;
  std::vector<std::string> paths;
  if (levels == 0 || !text.starts_with('{')) return paths;
  try {
    std::vector<json_member> members;
    std::deque<std::string> storage;
    parse_json(text, members);
    members.resize(std::min(members.size(), most_members));
    for (const json_member& member : members) {
      const std::string name(json_contents(member.name, storage));
      paths.push_back(name);
      for (const std::string& below : member_paths(member.value, levels - 1))
        paths.push_back(fmt::format("{}.{}", name, below));
    }
  } catch (const bad_json&) {
    return {};
  }
  return paths;
}

bool fits_and_changes(const key_spelling& spelling, std::span<const std::string_view> keys) {
  bool has_changed = false;
  for (const std::string_view key : keys) {
    const bytes_or_none bytes = spelling.bytes_of(key);
    if (!bytes) return false;
    has_changed = has_changed || *bytes != key;
  }
  return has_changed;
}

// Many plain words are valid base64 too. Real base64 has padding, or hides text.
bool looks_like_base64(std::span<const std::string_view> keys) {
  const auto hides_text = [](std::string_view key) {
    const std::string bytes = from_base64(key).value_or("");
    return bytes.size() >= 3 &&
           std::ranges::all_of(bytes, [](char byte) { return byte >= ' ' && byte <= '~'; });
  };
  const auto hides_zeros = [](std::string_view key) {
    return key.size() >= 8 && key.starts_with("AAA");
  };
  return std::ranges::all_of(keys, [](std::string_view key) { return key.size() % 4 == 0; }) &&
         (std::ranges::any_of(keys, [](std::string_view key) { return key.ends_with('='); }) ||
          std::ranges::all_of(keys, hides_text) || std::ranges::all_of(keys, hides_zeros));
}

bool looks_like_hex(std::span<const std::string_view> keys) {
  return std::ranges::all_of(keys, [](std::string_view key) { return key.size() >= 4; }) &&
         std::ranges::any_of(keys, [](std::string_view key) {
           return key.find_first_not_of("0123456789") != std::string_view::npos;
         });
}

}  // namespace

bytes_or_none key_spelling::bytes_of(std::string_view text) const {
  if (!member) return key_bytes(text, type);
  const bytes_or_none inner = key_member(text, *member);
  return inner ? key_bytes(*inner, type) : std::nullopt;
}

std::string key_spelling::flags() const {
  std::string of_type = fmt::format("--key-type {}", name_of(type));
  if (!member) return of_type;
  return "--key-member " + shell_word(*member) + (type == key_type::string ? "" : ' ' + of_type);
}

std::vector<key_spelling> possible_spellings(std::span<const std::string_view> keys) {
  if (keys.empty()) return {};
  std::vector<std::optional<std::string>> members{std::nullopt};
  for (std::string& path : member_paths(keys.front(), 2)) members.emplace_back(std::move(path));
  std::vector<key_spelling> spellings;
  for (const std::optional<std::string>& member : members) {
    for (const key_type type : {key_type::string, key_type::int64, key_type::int32,
                                key_type::integer_text, key_type::uuid, key_type::hex,
                                key_type::base64, key_type::escaped, key_type::byte_list}) {
      const key_spelling spelling{.member = member, .type = type};
      if (fits_and_changes(spelling, keys)) spellings.push_back(spelling);
    }
  }
  return spellings;
}

std::optional<key_type> apparent_encoding(std::span<const std::string_view> keys) {
  const auto fits = [&](key_type type) { return fits_and_changes({.type = type}, keys); };
  if (fits(key_type::hex) && looks_like_hex(keys)) return key_type::hex;
  for (const key_type type : {key_type::integer_text, key_type::escaped, key_type::byte_list}) {
    if (fits(type)) return type;
  }
  if (fits(key_type::base64) && looks_like_base64(keys)) return key_type::base64;
  return std::nullopt;
}

}  // namespace keyway
