#include "decode/payload_decoder.hpp"

#include <algorithm>
#include <utility>

#include "decode/avro_json.hpp"
#include "decode/avro_walk.hpp"

namespace keyway {
namespace {

std::optional<std::string_view> without_framing(std::string_view bytes, framing kind) noexcept {
  constexpr std::size_t single_object_prefix = 10;
  if (kind == framing::registry && has_registry_prefix(bytes)) return bytes.substr(registry_prefix);
  if (kind == framing::single_object && bytes.size() >= single_object_prefix &&
      bytes.starts_with("\xc3\x01")) {
    return bytes.substr(single_object_prefix);
  }
  return kind == framing::bare ? std::optional(bytes) : std::nullopt;
}

// Returns why it failed, or null.
const char* walk_whole(std::string_view bytes, const avro_schema& schema, const avro_probe* probe,
                       bool& is_match) noexcept {
  avro_input input(bytes);
  is_match = walk_avro(input, schema.root(), probe);
  input.require_end();
  return input.failure();
}

}  // namespace

payload_format::payload_format(sources schemas, std::vector<field_condition> conditions)
    : sources_(std::move(schemas)),
      conditions_(std::move(conditions)),
      usual_framing_(sources_.file_framing),
      findings_(conditions_.size(), field_finding::absent) {
  if (sources_.file) compile(*sources_.file);
}

std::vector<compiled_condition> payload_format::compile(const avro_schema& schema) {
  std::vector<compiled_condition> compiled;
  compiled.reserve(conditions_.size());
  for (std::size_t at = 0; at < conditions_.size(); ++at)
    note(at, compiled.emplace_back(compile_condition(schema, conditions_[at])).finding);
  const std::lock_guard lock(mutex_);
  known_paths_ = schema.field_paths();
  return compiled;
}

void payload_format::note(std::size_t condition, field_finding finding) {
  const std::lock_guard lock(mutex_);
  findings_.at(condition) = std::max(findings_.at(condition), finding);
}

std::vector<field_finding> payload_format::findings() const {
  const std::lock_guard lock(mutex_);
  return findings_;
}

bool payload_format::is_all_avro() const {
  const std::lock_guard lock(mutex_);
  return known_paths_ && !met_json_;
}

std::vector<std::string> payload_format::known_paths() const {
  const std::lock_guard lock(mutex_);
  return known_paths_.value_or(std::vector<std::string>());
}

payload_decoder::payload_decoder(payload_format& format)
    : format_(&format), json_fields_(format.conditions().begin(), format.conditions().end()) {
  if (const auto& schema = from_file_.schema.avro = format.sources_.file)
    from_file_.conditions = format.compile(*schema);
}

payload_decoder::outcome payload_decoder::fail(std::string_view cause) {
  failure_ = cause;
  return outcome::undecodable;
}

const payload_decoder::known_schema& payload_decoder::registered(std::uint32_t id) {
  // Records that only seem to have a registry prefix can bring any number of ids.
  constexpr std::size_t most_ids = 4096;
  if (const auto match = by_id_.find(id); match != by_id_.end()) return match->second;
  if (by_id_.size() >= most_ids) by_id_.clear();
  known_schema known{.schema = format_->sources_.registry(id), .conditions = {}};
  if (known.schema.avro) known.conditions = format_->compile(*known.schema.avro);
  return by_id_[id] = std::move(known);
}

// If the bytes are not Avro, this returns no and removes any registry prefix from `bytes`.
template <class Attempt>
payload_decoder::outcome payload_decoder::with_avro(std::string_view& bytes,
                                                    const Attempt& attempt) {
  if (from_file_.schema.avro) return with_schema_file(bytes, attempt);
  if (!format_->sources_.registry || !has_registry_prefix(bytes)) return outcome::no;
  const known_schema& known = registered(cursor(bytes.substr(1)).big_endian<std::uint32_t>());
  bytes.remove_prefix(registry_prefix);
  if (!known.schema.failure.empty()) return fail(known.schema.failure);
  if (!known.schema.avro) return outcome::no;
  const char* cause = attempt(known, bytes);
  return cause == nullptr ? outcome::yes : fail(cause);
}

// Some records decode under two framings. So the first record that decodes under exactly one
// framing decides the usual framing.
template <class Attempt>
payload_decoder::outcome payload_decoder::with_schema_file(std::string_view bytes,
                                                           const Attempt& attempt) {
  const framing usual = format_->usual_framing_.load(std::memory_order_relaxed);
  const char* cause = nullptr;
  if (const auto body = without_framing(bytes, usual)) {
    cause = attempt(from_file_, *body);
    if (cause == nullptr) return outcome::yes;
  }
  if (format_->sources_.file_framing != framing::automatic)
    return fail(cause == nullptr ? "it lacks the prefix that --framing names" : cause);
  std::optional<std::pair<framing, std::string_view>> fitting;
  for (const framing kind : {framing::registry, framing::single_object, framing::bare}) {
    const auto body = without_framing(bytes, kind);
    if (!body) continue;
    bool ignored = false;
    if (const char* flaw = walk_whole(*body, *from_file_.schema.avro, nullptr, ignored)) {
      if (cause == nullptr) cause = flaw;
    } else if (std::exchange(fitting, {{kind, *body}})) {
      return fail("it decodes both with and without a framing prefix: give --framing");
    }
  }
  if (!fitting) return fail(cause);
  if (usual == framing::automatic) format_->usual_framing_ = fitting->first;
  cause = attempt(from_file_, fitting->second);
  return cause == nullptr ? outcome::yes : fail(cause);
}

payload_decoder::outcome payload_decoder::matches(std::string_view bytes) {
  bool all_hold = false;
  const outcome decoded = with_avro(bytes, [&](const known_schema& known, std::string_view body) {
    for (const compiled_condition& each : known.conditions) {
      const char* cause = walk_whole(body, *known.schema.avro, each.probe.get(), all_hold);
      if (cause != nullptr || !all_hold) return cause;
    }
    return static_cast<const char*>(nullptr);
  });
  if (decoded == outcome::no) return matches_json(bytes);
  return decoded == outcome::yes && !all_hold ? outcome::no : decoded;
}

payload_decoder::outcome payload_decoder::matches_json(std::string_view bytes) {
  if (has_registry_prefix(bytes))
    return fail(
        "it starts with a schema registry prefix: give --schema-registry, or a schema file");
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || (bytes[first] != '{' && bytes[first] != '['))
    return fail("it is not a JSON object or array; for Avro, give its schema");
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
  if (!format_->met_json_.load(std::memory_order_relaxed)) format_->met_json_ = true;
  return all_hold ? outcome::yes : outcome::no;
}

payload_decoder::outcome payload_decoder::append_avro(std::string& json, std::string_view bytes) {
  const std::size_t before = json.size();
  return with_avro(bytes, [&](const known_schema& known, std::string_view body) {
    avro_input input(body);
    append_avro_json(json, input, known.schema.avro->root());
    input.require_end();
    if (input.has_failed()) json.resize(before);
    return input.failure();
  });
}

}  // namespace keyway
