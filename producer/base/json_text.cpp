#include "base/json_text.hpp"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "base/byte_masks.hpp"
#include "base/unicode.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Finds where strings stop: at a closing quote, a newline or the text's end. Positions never fall.
class string_stops {
 public:
  explicit string_stops(std::string_view text) noexcept : text_(text) {}

  // `open` is the position of the opening quote.
  std::size_t after(std::size_t open) noexcept {
    std::size_t at = open + 1;
    if (at < end_) {
      const std::uint64_t rest = stops_ >> (at + mask_bytes - end_);
      if (rest != 0) [[likely]]
        return at + first_bit(rest);
      at = end_;
    } else {
      starts_escaped_ = 0;
    }
    return search_from(at);
  }

 private:
  std::size_t search_from(std::size_t at) noexcept {
    for (; at < text_.size(); at = end_) {
      const byte_masks masks(text_, at);
      stops_ = masks.of('"', '\n');
      end_ = at + mask_bytes;
      const std::uint64_t backslashes = masks.of('\\');
      if ((backslashes | starts_escaped_) != 0) stops_ &= ~escaped_by(backslashes) | masks.of('\n');
      if (stops_ != 0) return at + first_bit(stops_);
    }
    return text_.size();
  }

  // Returns the bytes that follow an odd run of backslashes. Adding a run's first bit to the run
  // carries to the byte after it, and the run is odd if those two bits differ in parity.
  std::uint64_t escaped_by(std::uint64_t backslashes) noexcept {
    constexpr std::uint64_t even = 0x5555'5555'5555'5555U;
    const std::uint64_t first = starts_escaped_;
    const std::uint64_t runs = backslashes & ~first;
    const std::uint64_t starts = runs & ~(runs << 1U);
    const std::uint64_t from_even = runs + (starts & even);
    const std::uint64_t from_odd = runs + (starts & ~even);
    starts_escaped_ = from_odd < runs ? 1 : 0;
    return first | (((from_even & ~even) | (from_odd & even)) & ~runs);
  }

  std::string_view text_;
  std::uint64_t stops_ = 0;  // This is the mask of the 64 bytes before `end_`.
  std::size_t end_ = 0;
  std::uint64_t starts_escaped_ = 0;  // It is 1 if the byte at `end_` is escaped.
};

std::size_t string_end(std::string_view text, std::size_t open) noexcept {
  return string_stops(text).after(open);
}

constexpr bool is_json_digit(char letter) noexcept { return letter >= '0' && letter <= '9'; }

[[noreturn, gnu::noinline]] void throw_expected(std::string_view rest, const char* what) {
  std::string_view excerpt = rest.substr(0, 20);
  excerpt = excerpt.substr(0, excerpt.find_first_of("\r\n"));
  throw bad_json(
      std::to_address(rest.begin()),
      excerpt.empty()
          ? fmt::format("the JSON stops where it needs {}: complete it, or export the file again",
                        what)
          : fmt::format("the JSON needs {} at '{}': correct it", what, excerpt));
}

// Checks the object or array at `open`, and returns the position after it.
[[gnu::noinline]] std::size_t container_end(std::string_view text, std::size_t open,
                                            std::size_t depth, std::vector<json_member>* members);

// Each container has a checker of its own, whose position can then stay in a register.
class json_checker {
 public:
  json_checker(std::string_view text, std::size_t at) : text_(text), stops_(text), at_(at) {}

  std::string_view value(std::size_t depth, std::vector<json_member>* members) {
    const char first = peek();
    const std::size_t start = at_;
    if (first == '"') {
      string();
    } else if (first == '{' || first == '[') {
      at_ = container_end(text_, at_, depth + 1, members);
    } else if (!number()) {
      word();
    }
    return {text_.data() + start, at_ - start};
  }

  std::size_t container(std::size_t depth, std::vector<json_member>* members) {
    const bool is_object = text_[at_++] == '{';
    const char close = is_object ? '}' : ']';
    if (peek() == close && take(close)) return at_;
    do {
      std::string_view name;
      if (is_object) {
        if (peek() != '"') expected("a name in double quotes");
        name = string();
        if (peek() != ':' || !take(':')) expected("a colon");
      }
      const std::string_view item = value(depth, nullptr);
      if (members != nullptr) members->emplace_back() = {.name = name, .value = item};
    } while (peek() == ',' && take(','));
    if (!take(close)) expected(is_object ? "a comma or }" : "a comma or ]");
    return at_;
  }

 private:
  // Skips spacing and returns the next byte, or 0 at the end.
  char peek() noexcept {
    if (at_ < text_.size() && text_[at_] > ' ') [[likely]]
      return text_[at_];
    while (at_ < text_.size() && is_json_space(text_[at_])) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(char letter) noexcept {
    const bool matches = at_ < text_.size() && text_[at_] == letter;
    if (matches) ++at_;
    return matches;
  }

  bool take_digits() noexcept {
    std::size_t end = at_;
    while (end < text_.size() && is_json_digit(text_[end])) ++end;
    return std::exchange(at_, end) < end;
  }

  std::string_view string() {
    const std::size_t start = at_;
    at_ = stops_.after(at_);
    if (!take('"')) expected("a closing quote");
    return {text_.data() + start, at_ - start};
  }

  bool number() {
    take('-');
    if (!take_digits()) return false;
    if (take('.') && !take_digits()) expected("a digit");
    if (take('e') || take('E')) {
      if (!take('+')) take('-');
      if (!take_digits()) expected("a digit");
    }
    return true;
  }

  void word() {
    // NaN and Infinity are not JSON, but Python writes them.
    for (const std::string_view known : {"null", "true", "false", "NaN", "Infinity"}) {
      if (!text_.substr(at_).starts_with(known)) continue;
      at_ += known.size();
      return;
    }
    expected("a value");
  }

  [[noreturn]] void expected(const char* what) const {
    throw_expected({text_.data() + at_, text_.size() - at_}, what);
  }

  std::string_view text_;
  // It takes every backslash to be in a string, and one that is not ends the check.
  string_stops stops_;
  std::size_t at_;
};

[[gnu::flatten]] std::size_t container_end(std::string_view text, std::size_t open,
                                           std::size_t depth, std::vector<json_member>* members) {
  if (depth > max_json_depth) {
    throw bad_json(
        &text[open],
        "the JSON is nested more than 64 levels deep: export the keys alone, for example with jq",
        true);
  }
  return json_checker(text, open).container(depth, members);
}

char32_t take_code_point(std::string_view& rest) {
  const auto letter = take_unicode_escape(rest);
  if (!letter) throw bad_json(nullptr, "\\u needs four hex digits in JSON: correct it");
  if (*letter < 0xd800 || *letter >= 0xe000) return *letter;
  throw bad_json(nullptr,
                 "a JSON string contains half a surrogate pair: export binary keys as base64 or "
                 "hex, and give --key-type");
}

std::string_view json_below(std::string_view value, std::string_view path,
                            std::deque<std::string>& storage) {
  const bool is_embedded = value.starts_with('"');
  if (is_embedded) value = json_contents(value, storage);
  if (value.empty() || value == "null") return {};
  std::vector<json_member> members;
  try {
    parse_json(value, members);
  } catch (const bad_json& failure) {
    throw bad_json(nullptr,
                   fmt::format("in the string that should hold \"{}\", {}", path, failure.what()),
                   failure.too_deep);
  }
  return json_at(members, path, storage);
}

}  // namespace

std::string_view parse_json(std::string_view text, std::vector<json_member>& members) {
  members.clear();
  return json_checker(text, 0).value(0, &members);
}

std::size_t json_member_size(std::string_view text) {
  try {
    const std::string_view value = json_checker(text, 0).value(1, nullptr);
    return value.data() == text.data() ? value.size() : std::string_view::npos;
  } catch (const bad_json&) {
    return std::string_view::npos;
  }
}

std::size_t json_extent(std::string_view text) noexcept {
  if (text.starts_with('"')) {
    const std::size_t end = string_end(text, 0);
    return end < text.size() ? end + 1 : std::string_view::npos;
  }
  if (!text.starts_with('{') && !text.starts_with('[')) return text.find_first_of(",]\n", 1);
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      at = string_end(text, at);
    } else if (letter == '{' || letter == '[') {
      if (++depth > max_json_depth) return at + 1;
    } else if ((letter == '}' || letter == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::string_view::npos;
}

std::string json_without_escapes(std::string_view inside) {
  std::string_view rest = inside;
  constexpr std::string_view names = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  std::string text;
  text.reserve(rest.size());
  for (std::size_t at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
    text += rest.substr(0, at);
    const char name = rest[at + 1];
    rest.remove_prefix(name == 'u' ? at : at + 2);
    if (name == 'u') {
      append_utf8(text, take_code_point(rest));
    } else if (const std::size_t known = names.find(name); known != std::string_view::npos) {
      text += meanings[known];
    } else {
      throw bad_json(nullptr, fmt::format("JSON has no escape \\{}: double the backslash", name));
    }
  }
  return text += rest;
}

std::string json_without_spacing(std::string_view value) {
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const std::size_t start = at;
    if (value[at] == '"') at = string_end(value, at);
    if (!is_json_space(value[start])) text += value.substr(start, at + 1 - start);
  }
  return text;
}

std::string_view json_at(std::span<const json_member> members, std::string_view path,
                         std::deque<std::string>& storage) {
  if (!members.empty() && members[0].name.empty()) {
    const std::size_t dot = path.find('.');
    const auto index = parse_unsigned(path.substr(0, dot));
    if (!index || *index >= members.size()) return {};
    const std::string_view item = members[*index].value;
    return dot == std::string_view::npos ? item : json_below(item, path.substr(dot + 1), storage);
  }
  // The search starts at the end, because the last of two equal names wins. A name may contain
  // dots.
  for (auto member = members.rbegin(); member != members.rend(); ++member) {
    // The byte after the quote rules out most names.
    const char initial = member->name[1];
    if (!path.starts_with(initial) && initial != '\\' && initial != '"') continue;
    const std::string_view name = json_contents(member->name, storage);
    if (!path.starts_with(name)) continue;
    if (path.size() == name.size()) return member->value;
    if (path[name.size()] != '.') continue;
    const std::string_view value = json_below(member->value, path.substr(name.size() + 1), storage);
    if (!value.empty()) return value;
  }
  return {};
}

}  // namespace keyway
