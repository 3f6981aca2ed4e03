#pragma once

#include "base/parallel.hpp"
#include "keys/detect.hpp"
#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {

inline std::unique_ptr<key_source> detected(std::string text, const input_options& options = {}) {
  return read_any_form("keys", prepend(std::move(text), nullptr), options);
}

inline key_texts keys_in(std::string text, const input_options& options = {}) {
  const auto source = detected(std::move(text), options);
  key_texts keys = read_all(*source);
  source->finish();
  return keys;
}

// The same on any number of threads.
inline std::string refusal_in(const std::string& text, const input_options& options = {}) {
  return error_of([&] {
    const auto source = detected(text, options);
    run_in_parallel(4, [&](unsigned, const keep_going&) { read_all(*source); });
    source->finish();
  });
}

// Enough for rows to straddle the sample's end and a chunk's.
inline constexpr std::size_t several_chunks = 150'000;

// Null, or up to 12 bytes that mean something to one form or another.
inline std::optional<std::string> awkward_key(split_mix& random) {
  constexpr std::string_view bytes = "ab1 ,;|\t\n\r\"\"\\{}[]:\xff";
  if (random.below(10) == 0) return std::nullopt;
  std::string key(random.below(13), '\0');
  for (char& byte : key) byte = bytes[random.below(bytes.size())];
  return key;
}

}  // namespace keyway::test
