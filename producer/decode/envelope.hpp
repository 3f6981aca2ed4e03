// Takes off the prefix with which a serializer names a record's schema.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/decompress.hpp"

namespace keyway {

// These are the values of --framing. docs/scanning.md describes each prefix.
enum class framing : std::uint8_t { automatic, bare, registry, single_object, apicurio, glue };
inline constexpr std::array<std::string_view, 6> framing_names{
    "auto", "bare", "registry", "single-object", "apicurio", "glue"};

// Confluent's prefix is a zero byte and the schema's id.
inline constexpr std::size_t registry_prefix = 5;

[[nodiscard]] inline bool has_registry_prefix(std::string_view bytes) noexcept {
  return bytes.size() >= registry_prefix && bytes[0] == '\0';
}

// A key or a value, with the header that names its schema if the record has one.
struct payload {
  // Most payloads are only their bytes, so any text converts to one.
  template <std::convertible_to<std::string_view> Text>
  payload(const Text& own_bytes) noexcept : bytes(own_bytes) {}  // NOLINT(*-explicit-*)

  std::string_view bytes;
  std::optional<std::string_view> confluent_header;
  std::optional<std::string_view> apicurio_header;
};

struct envelope {
  framing kind = framing::bare;
  std::string_view id = {};  // It has 4 or 8 bytes of a number, or 16 of a UUID.
  std::string_view body = {};
  // Protobuf's message indexes start the body, unless the id came in a header with them.
  std::optional<std::string_view> rest_of_header = {};
  const char* damage = nullptr;
};

// Each thread needs its own opener.
class envelope_opener {
 public:
  // Returns none if the bytes lack that prefix. The body is valid until the next call.
  [[nodiscard]] std::optional<envelope> open(std::string_view bytes, framing kind);

  // Returns the envelope that a header or a registry's prefix shows, or else a bare one.
  [[nodiscard]] envelope detect(const payload& data);

 private:
  void inflate(envelope& packed);

  std::unique_ptr<decompressor> zlib_;
  std::string inflated_;
};

// Returns true if the bytes start as a compressed record of AWS Glue does.
[[nodiscard]] bool is_compressed_by_glue(std::string_view bytes) noexcept;

// Writes 16 bytes as a UUID's text.
[[nodiscard]] std::string uuid_text(std::string_view bytes);

}  // namespace keyway
