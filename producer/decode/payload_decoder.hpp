// Decides whether a key or value is Avro or JSON, and tests field conditions on it.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "decode/avro_probe.hpp"
#include "decode/json_field.hpp"

namespace keyway {

// The schema registry's prefix is a zero byte and the schema's id.
inline constexpr std::size_t registry_prefix = 5;

[[nodiscard]] inline bool has_registry_prefix(std::string_view bytes) noexcept {
  return bytes.size() >= registry_prefix && bytes[0] == '\0';
}

// This is the registry's answer for one id. If both members are empty, the records are JSON.
struct registered_schema {
  std::shared_ptr<const avro_schema> avro;
  std::string failure;  // It says why the schema cannot be used.
};

// Any threads may call it at once. It throws if the registry cannot be reached.
using schema_lookup = std::function<registered_schema(std::uint32_t id)>;

// With a schema file, the Avro data may have no prefix, Confluent's five bytes, or the ten bytes of
// Avro's single-object encoding.
enum class framing : std::uint8_t { automatic, bare, registry, single_object };
inline constexpr std::array<std::string_view, 4> framing_names{"auto", "bare", "registry",
                                                               "single-object"};

// Holds the schemas and conditions for a topic's keys or for its values. It also records which of
// the conditions' fields have appeared so far. Any threads may use it at once.
class payload_format {
 public:
  struct sources {
    std::shared_ptr<const avro_schema> file;  // It takes priority over the registry.
    framing file_framing = framing::automatic;
    schema_lookup registry;
  };

  payload_format(sources schemas, std::vector<field_condition> conditions);

  [[nodiscard]] const std::vector<field_condition>& conditions() const noexcept {
    return conditions_;
  }
  [[nodiscard]] bool has_schemas() const noexcept { return sources_.file || sources_.registry; }

  std::vector<compiled_condition> compile(const avro_schema& schema);
  void note(std::size_t condition, field_finding finding);
  [[nodiscard]] std::vector<field_finding> findings() const;
  // Returns true if all data so far was Avro. The schemas then prove that a field is absent.
  [[nodiscard]] bool is_all_avro() const;
  [[nodiscard]] std::vector<std::string> known_paths() const;

 private:
  friend class payload_decoder;

  sources sources_;
  std::vector<field_condition> conditions_;
  std::atomic<framing> usual_framing_;
  std::atomic<bool> met_json_ = false;
  mutable std::mutex mutex_;
  std::vector<field_finding> findings_;
  std::optional<std::vector<std::string>> known_paths_;
};

// Each thread needs its own decoder.
class payload_decoder {
 public:
  enum class outcome : std::uint8_t { yes, no, undecodable };

  // `format` must outlive it.
  explicit payload_decoder(payload_format& format);

  // Returns yes if all conditions hold.
  [[nodiscard]] outcome matches(std::string_view bytes);
  // Appends nothing and returns no if the bytes are not meant to be Avro.
  [[nodiscard]] outcome append_avro(std::string& json, std::string_view bytes);
  // Returns why the last key or value was undecodable.
  [[nodiscard]] std::string_view failure() const noexcept { return failure_; }

 private:
  struct known_schema {
    registered_schema schema;
    std::vector<compiled_condition> conditions;
  };
  // `attempt` takes the schema and the bytes after any prefix. It returns why it failed, or null.
  template <class Attempt>
  [[nodiscard]] outcome with_avro(std::string_view& bytes, const Attempt& attempt);
  template <class Attempt>
  [[nodiscard]] outcome with_schema_file(std::string_view bytes, const Attempt& attempt);

  [[nodiscard]] const known_schema& registered(std::uint32_t id);
  [[nodiscard]] outcome matches_json(std::string_view bytes);
  [[nodiscard]] outcome fail(std::string_view cause);

  payload_format* format_;
  known_schema from_file_;
  std::unordered_map<std::uint32_t, known_schema> by_id_;
  std::vector<json_field> json_fields_;
  std::vector<json_member> members_;
  std::string failure_;
};

}  // namespace keyway
