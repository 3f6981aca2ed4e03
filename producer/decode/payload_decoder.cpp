#include "decode/payload_decoder.hpp"

#include <algorithm>
#include <utility>

namespace keyway {

payload_format::payload_format(sources schemas, std::vector<field_condition> conditions)
    : field_log(std::move(conditions)),
      sources_(std::move(schemas)),
      usual_framing_(sources_.file_framing) {
  if (sources_.file) static_cast<void>(sources_.file->reader(*this));
}

payload_decoder::payload_decoder(payload_format& format)
    : format_(&format), json_fields_(format.conditions().begin(), format.conditions().end()) {
  if (const auto& schema = format.sources_.file) from_file_ = schema->reader(format);
}

payload_decoder::outcome payload_decoder::fail(std::string_view cause) {
  failure_ = cause;
  return outcome::undecodable;
}

const payload_decoder::known_schema& payload_decoder::registered(std::string_view id) {
  // Records that only seem to have a registry prefix can bring any number of ids.
  constexpr std::size_t most_ids = 4096;
  if (const auto match = by_id_.find(id); match != by_id_.end()) return match->second;
  if (by_id_.size() >= most_ids) by_id_.clear();
  known_schema known{.entry = format_->sources_.registry(id), .reader = {}};
  if (known.entry.schema) known.reader = known.entry.schema->reader(*format_);
  if (!known.entry.encrypted_tags.empty()) format_->note_encrypted(known.entry.encrypted_tags);
  return by_id_[std::string(id)] = std::move(known);
}

// If the bytes are neither Avro nor Protobuf, this returns no and sets `opened`.
template <class Attempt>
payload_decoder::outcome payload_decoder::with_schema(const payload& data, envelope& opened,
                                                      const Attempt& attempt) {
  if (from_file_) return with_schema_file(data, attempt);
  opened = opener_.detect(data);
  if (!format_->sources_.registry || opened.kind == framing::bare || opened.kind == framing::glue)
    return outcome::no;
  if (opened.damage != nullptr) return fail(opened.damage);
  const known_schema& known = registered(opened.id);
  if (!known.entry.failure.empty()) return fail(known.entry.failure);
  if (!known.reader) return outcome::no;
  const char* cause = attempt(*known.reader, opened);
  return cause == nullptr ? outcome::yes : fail(cause);
}

// Some Avro records decode under two framings. So the first record that decodes under exactly one
// framing decides the usual framing.
template <class Attempt>
payload_decoder::outcome payload_decoder::with_schema_file(const payload& data,
                                                           const Attempt& attempt) {
  const auto try_with = [&](const std::optional<envelope>& opened) {
    if (!opened) return "it lacks the prefix that --framing names";
    return opened->damage != nullptr ? opened->damage : attempt(*from_file_, *opened);
  };
  const bool is_automatic = format_->sources_.file_framing == framing::automatic;
  const bool is_plain =
      data.confluent_header || data.apicurio_header || format_->sources_.file->rules_out_prefixes();
  const framing usual = format_->usual_framing_.load(std::memory_order_relaxed);
  const std::optional<envelope> opened =
      is_automatic && is_plain ? opener_.detect(data) : opener_.open(data.bytes, usual);
  const char* cause = try_with(opened);
  if (cause == nullptr) return outcome::yes;
  if (!is_automatic || is_plain) return fail(cause);
  framing fitting = framing::automatic;
  if (find_framing(data.bytes, opened ? cause : nullptr, fitting) != outcome::yes)
    return outcome::undecodable;
  if (usual == framing::automatic) format_->usual_framing_ = fitting;
  cause = try_with(opener_.open(data.bytes, fitting));
  return cause == nullptr ? outcome::yes : fail(cause);
}

payload_decoder::outcome payload_decoder::find_framing(std::string_view bytes, const char* cause,
                                                       framing& fitting) {
  const framing likely = opener_.detect(bytes).kind;
  for (const framing kind : {framing::registry, framing::single_object, framing::apicurio,
                             framing::glue, framing::bare}) {
    const auto opened =
        kind == framing::apicurio && likely != kind ? std::nullopt : opener_.open(bytes, kind);
    if (!opened) continue;
    if (const char* flaw =
            opened->damage != nullptr ? opened->damage : from_file_->check(*opened)) {
      if (cause == nullptr) cause = flaw;
    } else if (std::exchange(fitting, kind) != framing::automatic) {
      return fail("it decodes both with and without a framing prefix: give --framing");
    }
  }
  return fitting == framing::automatic ? fail(cause) : outcome::yes;
}

payload_decoder::outcome payload_decoder::matches(const payload& data) {
  bool all_hold = false;
  envelope opened;
  const outcome decoded = with_schema(
      data, opened,
      [&](record_reader& reader, const envelope& record) { return reader.test(record, all_hold); });
  if (decoded == outcome::no) return matches_json(opened);
  if (decoded == outcome::yes) format_->note_tested_record();
  return decoded == outcome::yes && !all_hold ? outcome::no : decoded;
}

payload_decoder::outcome payload_decoder::matches_json(const envelope& opened) {
  if (opened.damage != nullptr) return fail(opened.damage);
  std::string_view bytes = opened.body;
  if (opened.kind == framing::glue && bytes.find_first_of("{[") != 0)
    return fail("it has the prefix of AWS Glue: give its schema in a file");
  // With the id in a header, the value may be plain JSON, which needs no schema.
  const bool is_plain_json = opened.rest_of_header && bytes.starts_with('{');
  if (opened.kind != framing::bare && opened.kind != framing::glue && !is_plain_json &&
      !format_->sources_.registry)
    return fail(
        "it has a schema registry's prefix or header: give --schema-registry, or a schema file");
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || (bytes[first] != '{' && bytes[first] != '['))
    return fail("it is not a JSON object or array; for Avro or Protobuf, give its schema");
  bool all_hold = true;
  try {
    const std::string_view whole = parse_json(bytes, members_);
    if (!std::all_of(whole.end(), bytes.end(), is_json_space)) return fail("text follows its JSON");
    for (std::size_t at = 0; at < json_fields_.size(); ++at) {
      json_field& field = json_fields_[at];
      const bool was_present = field.was_present();
      if (all_hold || !was_present) all_hold = field.matches(members_) && all_hold;
      if (!was_present && field.was_present()) format_->note(at, field_finding::present);
    }
  } catch (const bad_json& failure) {
    return fail(failure.too_deep ? "its JSON is nested more than 64 levels deep"
                                 : "its JSON is malformed");
  }
  format_->note_json();
  return all_hold ? outcome::yes : outcome::no;
}

payload_decoder::outcome payload_decoder::append_decoded(std::string& json, const payload& data) {
  if (!format_->has_schemas()) return outcome::no;
  const std::size_t before = json.size();
  envelope opened;
  return with_schema(data, opened, [&](record_reader& reader, const envelope& record) {
    const char* cause = reader.append_json(json, record);
    if (cause != nullptr) json.resize(before);
    return cause;
  });
}

}  // namespace keyway
