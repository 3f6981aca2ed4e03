// Tests and prints the records of one Avro schema.
#include <algorithm>

#include "decode/avro_json.hpp"
#include "decode/avro_walk.hpp"

namespace keyway {
namespace {

class avro_reader final : public record_reader {
 public:
  avro_reader(const avro_schema& schema, field_log& log) : root_(&schema.root()) {
    for (std::size_t at = 0; at < log.conditions().size(); ++at)
      conditions_.push_back(compile_condition(schema, log, at));
    tests_all_ = std::ranges::any_of(conditions_, &compiled_condition::has_embedded);
    log.note_schema(schema.field_paths());
  }

  const char* check(const envelope& record) override {
    bool ignored = false;
    return walk_whole(record, nullptr, ignored);
  }

  const char* test(const envelope& record, bool& all_hold) override {
    all_hold = true;
    for (const compiled_condition& each : conditions_) {
      bool holds = false;
      const char* cause = walk_whole(record, each.probe.get(), holds);
      all_hold = all_hold && holds;
      if (cause != nullptr || (!all_hold && !tests_all_)) return cause;
    }
    return nullptr;
  }

  const char* append_json(std::string& json, const envelope& record) override {
    avro_input input(encoded(record));
    append_avro_json(json, input, *root_);
    input.require_end();
    return input.failure();
  }

 private:
  // Confluent's serializers leave out the length if the whole schema is "bytes".
  std::string_view encoded(const envelope& record) {
    if (root_->type != avro_type::bytes || record.kind != framing::registry) return record.body;
    with_length_.clear();
    std::size_t zigzag = 2 * record.body.size();
    for (; zigzag >= 0x80; zigzag >>= 7U) with_length_ += static_cast<char>(zigzag | 0x80U);
    with_length_ += static_cast<char>(zigzag);
    return with_length_.append(record.body);
  }

  const char* walk_whole(const envelope& record, const avro_probe* probe, bool& is_match) {
    avro_input input(encoded(record));
    is_match = walk_avro(input, *root_, probe);
    input.require_end();
    return input.failure();
  }

  const avro_node* root_;
  std::vector<compiled_condition> conditions_;
  // Only a test finds out whether a field exists inside a string, so none may then be skipped.
  bool tests_all_ = false;
  std::string with_length_;
};

}  // namespace

std::unique_ptr<record_reader> avro_schema::reader(field_log& log) const {
  return std::make_unique<avro_reader>(*this, log);
}

}  // namespace keyway
