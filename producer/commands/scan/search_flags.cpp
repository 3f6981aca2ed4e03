#include "commands/scan/search_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/values.hpp"
#include "keys/input_options.hpp"
#include "options/nearest.hpp"

namespace keyway {
namespace {

field_condition parse_condition(std::string_view flag, const std::string& text) {
  constexpr std::size_t longest_path = 1000;
  const std::size_t equals = text.find('=');
  std::string path = text.substr(0, equals);
  if (path.starts_with('.')) path.erase(0, 1);
  if (equals == std::string::npos || path.empty() || path.ends_with('.') || equals > longest_path) {
    throw std::invalid_argument(
        fmt::format("{} {:.60}: write FIELD=VALUE, as in customer.id=42", flag, text));
  }
  return {.path = std::move(path), .value = text.substr(equals + 1)};
}

// Producers write a number in a header as text, or with LongSerializer or IntegerSerializer.
header_condition parse_header(const std::string& text) {
  const std::size_t equals = text.find('=');
  header_condition header{.name = text.substr(0, equals), .values = {}};
  if (equals == std::string::npos) return header;
  for (const key_type type : {key_type::string, key_type::int64, key_type::int32}) {
    if (auto bytes = key_bytes(text.substr(equals + 1), type))
      header.values.push_back(*std::move(bytes));
  }
  return header;
}

void check_subject(payload_format& format, schema_registry& registry, const std::string& subject,
                   std::string_view flag) {
  const std::vector<registered_schema> versions = registry.versions_of(subject);
  if (versions.empty() ||
      !std::ranges::all_of(versions, [](const auto& each) { return !!each.schema; }))
    return;
  for (const registered_schema& version : versions)
    static_cast<void>(version.schema->reader(format));
  judge_fields(format, flag, "no version of the subject " + subject,
               ". If the records use other subjects, give --subject none");
}

}  // namespace

std::vector<argument> search_flags::arguments() {
  std::vector<argument> all{
      repeated("--key", "KEY", keys_, "The key to look for; if repeated, any of the keys matches"),
      single("--key-type", "TYPE", key_type_,
             "How --key is serialised: string (default), int32, int64, uuid, hex or base64"),
      repeated("--contains", "TEXT", substrings_, "Text that the value must contain"),
      repeated("--regex", "PATTERN", patterns_,
               "An RE2 pattern that must match in the value's bytes"),
      repeated("--header", "NAME[=VALUE]", headers_,
               "A header that the record must have. A number also matches a binary int or long"),
      repeated("--match", "FIELD=VALUE", value_conditions_,
               "A field of a JSON, Avro or Protobuf value, as in customer.id=42, items.sku=A7 or "
               "paid=2026-12-25T10:00:00Z. Conditions may be repeated, and all must hold"),
      repeated("--match-key", "FIELD=VALUE", key_conditions_,
               "Like --match, for a field of the key"),
      single("--framing", "FORM", framing_,
             "How records are framed when a schema file is given: bare, registry, single-object, "
             "apicurio or glue (default: detect)"),
      single("--subject", "NAME|none", subject_,
             "The values' subject in the registry, with any context, as in :.staging:orders-value. "
             "--match is checked against it before the scan (default TOPIC-value)")};
  std::ranges::move(value_schema_.arguments(), std::back_inserter(all));
  return all;
}

std::unique_ptr<payload_format> search_flags::format_of(const char* flag,
                                                        const std::vector<std::string>& texts,
                                                        const schema_flags& file,
                                                        const schema_lookup& registry) const {
  std::vector<field_condition> conditions;
  conditions.reserve(texts.size());
  for (const std::string& text : texts) conditions.push_back(parse_condition(flag, text));
  auto format = std::make_unique<payload_format>(
      payload_format::sources{
          .file = file.schema(),
          .file_framing = static_cast<framing>(parse_choice("--framing", framing_, framing_names)),
          .registry = registry},
      std::move(conditions));
  if (const auto& path = file.path()) judge_fields(*format, flag, "no schema in " + *path);
  return format;
}

search search_flags::read(const topic_flags& source, const std::string& topic) {
  search wanted;
  if (key_type_)
    wanted.shown_key_type =
        static_cast<key_type>(parse_choice("--key-type", *key_type_, key_type_names));
  for (const std::string& key : keys_)
    wanted.keys.push_back(serialize_key(key, wanted.shown_key_type.value_or(key_type::string)));
  wanted.substrings = substrings_;
  wanted.patterns = patterns_;
  for (const std::string& text : headers_) wanted.headers.push_back(parse_header(text));
  // An integer key can start with the same bytes as a registry's record.
  const bool has_integer_keys =
      wanted.shown_key_type == key_type::int32 || wanted.shown_key_type == key_type::int64;
  const bool has_subjects = subject_ != none_chosen;
  const std::string value_subject = has_subjects ? subject_.value_or(topic + "-value") : "";
  const std::string key_subject = has_subjects ? context_of(value_subject) + topic + "-key" : "";
  value_schema_.load();
  wanted.key_format = format_of("--match-key", key_conditions_, source.key_schema(),
                                has_integer_keys ? schema_lookup() : source.lookup(key_subject));
  wanted.value_format =
      format_of("--match", value_conditions_, value_schema_, source.lookup(value_subject));
  static_cast<void>(record_filter(wanted));
  if (source.registry() == nullptr || !has_subjects) return wanted;
  if (!source.key_schema().path() && !key_conditions_.empty())
    check_subject(*wanted.key_format, *source.registry(), key_subject, "--match-key");
  if (!value_schema_.path() && !value_conditions_.empty())
    check_subject(*wanted.value_format, *source.registry(), value_subject, "--match");
  return wanted;
}

std::vector<std::string> search_flags::words(const topic_flags& source) const {
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) words.insert(words.end(), {flag, value});
  };
  add("--key", keys_);
  if (key_type_) add("--key-type", {*key_type_});
  add("--contains", substrings_);
  add("--regex", patterns_);
  add("--header", headers_);
  add("--match-key", key_conditions_);
  std::ranges::copy(source.key_schema().words(), std::back_inserter(words));
  add("--match", value_conditions_);
  std::ranges::copy(value_schema_.words(), std::back_inserter(words));
  if (const std::string context = context_of(subject_.value_or("")); !context.empty())
    add("--subject", {context});
  if (framing_ != "auto") add("--framing", {framing_});
  return words;
}

std::vector<std::string> judge_fields(const payload_format& format, std::string_view flag,
                                      std::string_view schemas, std::string_view remedy) {
  const std::vector<field_finding> findings = format.findings();
  const std::vector<std::string> paths = format.known_paths();
  std::vector<std::string> notes;
  if (const std::vector<std::string> tags = format.encrypted_tags();
      !tags.empty() && !findings.empty()) {
    notes.push_back(fmt::format(
        "{}: the schema encrypts the fields that are tagged {}. keyway cannot decrypt them, so a "
        "condition on such a field cannot be matched",
        flag, listed(tags)));
  }
  for (std::size_t at = 0; at < findings.size(); ++at) {
    if (findings[at] == field_finding::present) continue;
    const auto& [path, value] = format.conditions()[at];
    const std::string prefix = fmt::format("{} {:.100}={:.60}: ", flag, path, value);
    if (!format.is_proven(at)) {
      notes.push_back(prefix + "no record that could be decoded has a value in this field");
    } else if (findings[at] == field_finding::of_another_type) {
      throw std::invalid_argument(fmt::format(
          "{}{} lets this field hold such a value: write it as `scan --first` prints it{}", prefix,
          schemas, remedy));
    } else {
      const std::vector<std::string_view> names(paths.begin(), paths.end());
      throw std::invalid_argument(
          fmt::format("{}{} has this field; {:.600}{}", prefix, schemas,
                      names.empty() ? "there are no fields at all" : suggest(path, names), remedy));
    }
  }
  return notes;
}

}  // namespace keyway
