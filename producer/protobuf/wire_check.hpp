// Walks a Protobuf record without decoding it. That is several times as fast as parsing it, so the
// library parses only records that are sound, and that may match.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/cursor.hpp"

namespace keyway {

// Each thread needs its own.
class wire_check {
 public:
  // A record that has this value anywhere in the field sets `bit` in sightings().
  struct watched_value {
    std::uint64_t bit;
    std::uint32_t low_bits = 0;  // These are the low bits of a varint.
    std::string bytes = {};
  };

  struct layout;

  [[nodiscard]] const layout& layout_of(const google::protobuf::Descriptor& message);
  void watch(const google::protobuf::FieldDescriptor& field, watched_value value);

  void start_record() noexcept;
  // Returns why the bytes are damaged, or null. A record's calls share one budget of memory.
  [[nodiscard]] const char* walk(const layout& message, std::string_view bytes) noexcept;
  [[nodiscard]] std::uint64_t sightings() const noexcept { return sightings_; }

  struct field_rule {
    enum class kind : std::uint8_t { unknown, scalar, bytes, text, message };

    kind type = kind::unknown;
    std::uint8_t wire_type = 0;
    bool is_packable = false;
    const layout* child = nullptr;
    std::vector<watched_value> watched = {};
  };

  struct layout {
    [[nodiscard]] const field_rule* rule_of(std::uint64_t number) const noexcept;

    std::vector<field_rule> by_low_number;
    std::map<std::uint64_t, field_rule> by_high_number;
    std::int64_t size_in_memory = 0;  // This is an estimate for the parsed message.
  };

 private:
  [[nodiscard]] field_rule& rule_for(const google::protobuf::FieldDescriptor& field);
  void walk_fields(const layout& message, cursor& input, int depth, std::uint64_t group) noexcept;
  void walk_scalar(const field_rule& rule, std::uint64_t wire_type, cursor& input) noexcept;
  void walk_delimited(const field_rule& rule, cursor& input, int depth) noexcept;

  std::unordered_map<const google::protobuf::Descriptor*, layout> layouts_;
  std::uint64_t sightings_ = 0;
  std::int64_t memory_left_ = 0;
};

}  // namespace keyway
