#include "keys/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "base/text.hpp"
#include "keys/zipf.hpp"
#include "options/nearest.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

enum class kind : std::uint8_t { zipf, uniform, sequence, uuid, null };
constexpr std::array<std::string_view, 5> kind_names{"zipf", "uniform", "sequence", "uuid", "null"};

struct recipe {
  kind shape = kind::zipf;
  std::uint64_t keys = 0;
  std::uint64_t records = 0;
  double exponent = 1.1;
  std::uint64_t seed = 1;
};

double parse_number(std::string_view name, std::string_view text, double min, double max) {
  const double value = number_in<double>(text).value_or(NAN);
  if (std::isnan(value) || value < min || value > max)
    throw std::invalid_argument(
        fmt::format("{} must be a number from {:g} to {:g}", name, min, max));
  return value;
}

std::uint64_t parse_whole(std::string_view name, std::string_view text, double min) {
  const double value = parse_number(name, text, min, 1e15);
  if (value != std::floor(value)) {
    throw std::invalid_argument(fmt::format("{} must be a whole number", name));
  }
  return static_cast<std::uint64_t>(value);
}

void set_option(recipe& request, std::string_view option) {
  const std::string_view name = option.substr(0, option.find('='));
  const std::string_view value = option.substr(std::min(option.size(), name.size() + 1));
  std::vector<std::string_view> known{"records", "keys", "seed"};
  if (request.shape == kind::zipf) known.emplace_back("s");
  if (std::ranges::find(known, name) == known.end()) {
    throw std::invalid_argument(
        fmt::format("there is no option \"{}\"; {}", name, suggest(name, known)));
  }
  if (name == "records") request.records = parse_whole(name, value, 1);
  if (name == "keys") request.keys = parse_whole(name, value, 1);
  if (name == "seed") request.seed = parse_whole(name, value, 0);
  if (name == "s") request.exponent = parse_number(name, value, 0, 10);
}

recipe parse_recipe(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view name = text.substr(0, colon);
  const auto* known = std::ranges::find(kind_names, name);
  if (known == kind_names.end()) {
    throw std::invalid_argument("there is no such generator; " + suggest(name, kind_names));
  }
  recipe request{.shape = static_cast<kind>(known - kind_names.begin())};
  if (colon != std::string_view::npos) {
    for (const std::string_view option : split(text.substr(colon + 1), ','))
      set_option(request, option);
  }
  const bool draws = request.shape == kind::zipf || request.shape == kind::uniform;
  if (request.records == 0) request.records = draws || request.keys == 0 ? 1'000'000 : request.keys;
  if (request.keys == 0) request.keys = draws ? 100'000 : request.records;
  return request;
}

char* write_number(char* out, std::string_view prefix, std::uint64_t number) noexcept {
  out += prefix.copy(out, prefix.size());
  return std::to_chars(out, out + 20, number).ptr;
}

char* write_uuid(char* out, split_mix random) noexcept {
  constexpr std::string_view digits = "0123456789abcdef";
  std::uint64_t bits = 0;
  unsigned written = 0;
  for (const char slot : std::string_view("xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx")) {
    if (slot != 'x' && slot != 'y') {
      *out++ = slot;
      continue;
    }
    bits = written++ % 16 == 0 ? random.next() : bits >> 4U;
    *out++ = digits[slot == 'x' ? bits % 16 : 8 + (bits % 4)];
  }
  return out;
}

class generator final : public key_source {
 public:
  explicit generator(const recipe& request)
      : recipe_(request),
        salt_(split_mix(request.seed).next()),
        zipf_(request.keys, request.exponent) {}

  bool next(key_batch& batch) override {
    constexpr std::uint64_t batch_records = 4096;
    constexpr std::size_t longest_key = 36;
    batch.clear();
    const std::uint64_t first = position_.fetch_add(batch_records);
    if (first >= recipe_.records) return false;
    batch.number = first / batch_records;
    batch.text.resize(batch_records * longest_key);
    split_mix random(split_mix(salt_ + first).next());
    char* start = batch.text.data();
    for (std::uint64_t at = first; at < std::min(recipe_.records, first + batch_records); ++at) {
      char* end = write_key(start, at, random);
      batch.keys.push_back(end == start ? key_view() : key_view(std::string_view(start, end)));
      start = end;
    }
    return true;
  }

  [[nodiscard]] double progress() const noexcept override {
    return std::min(1.0, static_cast<double>(position_) / static_cast<double>(recipe_.records));
  }

 private:
  char* write_key(char* out, std::uint64_t record, split_mix& random) const noexcept {
    switch (recipe_.shape) {
      case kind::zipf:
        return write_number(out, "key-", zipf_(random));
      case kind::uniform:
        return write_number(out, "key-", 1 + (random.next() % recipe_.keys));
      case kind::sequence:
        return write_number(out, "", record % recipe_.keys);
      case kind::uuid:
        return write_uuid(out, split_mix(salt_ + (record % recipe_.keys)));
      default:
        return out;
    }
  }

  recipe recipe_;
  std::uint64_t salt_;
  zipf_distribution zipf_;
  std::atomic<std::uint64_t> position_ = 0;
};

}  // namespace

std::unique_ptr<key_source> open_generator(const std::string& text) {
  return std::make_unique<generator>(
      parse_recipe(std::string_view(text).substr(generator_prefix.size())));
}

}  // namespace keyway
