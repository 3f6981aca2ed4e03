// Finds the schema of a key or a value, and tests field conditions on it or prints it.
#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "decode/json_field.hpp"
#include "decode/record_schema.hpp"

namespace keyway {

// This is the registry's answer for one id. If it has neither a schema nor a failure, the records
// are JSON.
struct registered_schema {
  std::shared_ptr<const record_schema> schema = {};
  std::string failure = {};         // It says why the schema cannot be used.
  std::string encrypted_tags = {};  // The fields with these tags are encrypted.
};

// The argument is an envelope's id. Any threads may call it at once. It throws if the registry
// cannot be reached.
using schema_lookup = std::function<registered_schema(std::string_view id)>;

// Holds the schemas and conditions for a topic's keys or for its values. Any threads may use it at
// once.
class payload_format : public field_log {
 public:
  struct sources {
    std::shared_ptr<const record_schema> file;  // It takes priority over the registry.
    framing file_framing = framing::automatic;
    schema_lookup registry;
  };

  payload_format(sources schemas, std::vector<field_condition> conditions);

  [[nodiscard]] bool has_schemas() const noexcept { return sources_.file || sources_.registry; }

 private:
  friend class payload_decoder;

  sources sources_;
  std::atomic<framing> usual_framing_;
};

// Each thread needs its own decoder.
class payload_decoder {
 public:
  enum class outcome : std::uint8_t { yes, no, undecodable };

  // `format` must outlive it.
  explicit payload_decoder(payload_format& format);

  // Returns yes if all conditions hold.
  [[nodiscard]] outcome matches(const payload& data);

  // Appends nothing and returns no if the bytes are not meant to be Avro or Protobuf.
  [[nodiscard]] outcome append_decoded(std::string& json, const payload& data);

  // Returns why the last key or value was undecodable.
  [[nodiscard]] std::string_view failure() const noexcept { return failure_; }

 private:
  struct known_schema {
    registered_schema entry;
    std::unique_ptr<record_reader> reader;
  };

  // `attempt` takes a reader and an envelope, and returns why it failed, or null.
  template <class Attempt>
  [[nodiscard]] outcome with_schema(const payload& data, envelope& opened, const Attempt& attempt);
  template <class Attempt>
  [[nodiscard]] outcome with_schema_file(const payload& data, const Attempt& attempt);
  [[nodiscard]] outcome find_framing(std::string_view bytes, const char* cause, framing& fitting);
  [[nodiscard]] const known_schema& registered(std::string_view id);
  [[nodiscard]] outcome matches_json(const envelope& opened);
  [[nodiscard]] outcome fail(std::string_view cause);

  payload_format* format_;
  envelope_opener opener_;
  std::unique_ptr<record_reader> from_file_;
  std::map<std::string, known_schema, std::less<>> by_id_;
  std::vector<json_field> json_fields_;
  std::vector<json_member> members_;
  std::string failure_;
};

}  // namespace keyway
