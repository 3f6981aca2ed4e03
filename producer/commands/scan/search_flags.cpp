#include "commands/scan/search_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/small_file.hpp"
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

std::shared_ptr<const avro_schema> read_schema(std::string_view flag, const std::string& path,
                                               std::string& text) {
  try {
    text = read_small_file(path);
    return std::make_shared<avro_schema>(std::vector{text});
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(
        fmt::format("{} {}: {}; give an Avro schema in JSON, such as a .avsc file", flag, path,
                    failure.what()));
  }
}

void check_subject(payload_format& format, schema_registry& registry, const std::string& subject,
                   std::string_view flag) {
  const std::vector<registered_schema> versions = registry.versions_of(subject);
  if (versions.empty() ||
      !std::ranges::all_of(versions, [](const auto& each) { return !!each.avro; }))
    return;
  for (const registered_schema& version : versions) format.compile(*version.avro);
  judge_fields(format, flag, "no version of the subject " + subject,
               ". If the records use other subjects, give --subject none");
}

}  // namespace

std::vector<argument> search_flags::arguments() {
  return {
      repeated("--key", "KEY", keys_, "The key to look for; if repeated, any of the keys matches"),
      single("--key-type", "TYPE", key_type_,
             "How --key is serialised: string (default), int32, int64, uuid, hex or base64"),
      repeated("--contains", "TEXT", substrings_, "Text that the value must contain"),
      repeated("--regex", "PATTERN", patterns_,
               "An RE2 pattern that must match in the value's bytes"),
      repeated("--header", "NAME[=VALUE]", headers_, "A header that the record must have"),
      repeated("--match", "FIELD=VALUE", of_value_.conditions,
               "A field of a JSON or Avro value, as in customer.id=42, items.sku=A7 or "
               "paid=2026-12-25T10:00:00Z. Conditions may be repeated, and all must hold"),
      repeated("--match-key", "FIELD=VALUE", of_key_.conditions,
               "Like --match, for a field of the key"),
      single("--schema", "FILE", of_value_.schema, "The Avro schema that values were written with"),
      single("--key-schema", "FILE", of_key_.schema, "The Avro schema that keys were written with"),
      single("--framing", "FORM", framing_,
             "How records are framed when a schema file is given: bare, registry or single-object "
             "(default: "
             "detect)"),
      single("--subject", "NAME|none", subject_,
             "The registry subject that --match is checked against before the scan (default "
             "TOPIC-value)")};
}

std::unique_ptr<payload_format> search_flags::format_of(payload_flags& flags,
                                                        const schema_lookup& registry) const {
  std::vector<field_condition> conditions;
  conditions.reserve(flags.conditions.size());
  for (const std::string& text : flags.conditions)
    conditions.push_back(parse_condition(flags.match_flag, text));
  auto format = std::make_unique<payload_format>(
      payload_format::sources{
          .file = flags.schema ? read_schema(flags.schema_flag, *flags.schema, flags.schema_text)
                               : nullptr,
          .file_framing = static_cast<framing>(parse_choice("--framing", framing_, framing_names)),
          .registry = registry},
      std::move(conditions));
  if (flags.schema) judge_fields(*format, flags.match_flag, "no schema in " + *flags.schema);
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
  for (const std::string& text : headers_) {
    const std::size_t equals = text.find('=');
    wanted.headers.push_back({.name = text.substr(0, equals), .value = {}});
    if (equals != std::string::npos) wanted.headers.back().value = text.substr(equals + 1);
  }
  // An integer key can start with the same bytes as a registry's record.
  const bool has_integer_keys =
      wanted.shown_key_type == key_type::int32 || wanted.shown_key_type == key_type::int64;
  wanted.key_format = format_of(of_key_, has_integer_keys ? schema_lookup() : source.lookup());
  wanted.value_format = format_of(of_value_, source.lookup());
  static_cast<void>(record_filter(wanted));

  if (source.registry() == nullptr || subject_ == none_chosen) return wanted;
  if (!of_key_.schema && !of_key_.conditions.empty())
    check_subject(*wanted.key_format, *source.registry(), topic + "-key", of_key_.match_flag);
  if (!of_value_.schema && !of_value_.conditions.empty()) {
    check_subject(*wanted.value_format, *source.registry(), subject_.value_or(topic + "-value"),
                  of_value_.match_flag);
  }
  return wanted;
}

std::vector<std::string> search_flags::words() const {
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) words.insert(words.end(), {flag, value});
  };
  add("--key", keys_);
  if (key_type_) add("--key-type", {*key_type_});
  add("--contains", substrings_);
  add("--regex", patterns_);
  add("--header", headers_);
  for (const payload_flags* each : {&of_key_, &of_value_}) {
    add(each->match_flag, each->conditions);
    if (each->schema) add(each->schema_flag, {each->schema_text});
  }
  if (framing_ != "auto") add("--framing", {framing_});
  return words;
}

std::vector<std::string> judge_fields(const payload_format& format, std::string_view flag,
                                      std::string_view schemas, std::string_view remedy) {
  const std::vector<field_finding> findings = format.findings();
  const std::vector<std::string> paths = format.known_paths();
  std::vector<std::string> notes;
  for (std::size_t at = 0; at < findings.size(); ++at) {
    if (findings[at] == field_finding::present) continue;
    const auto& [path, value] = format.conditions()[at];
    const std::string prefix = fmt::format("{} {:.100}={:.60}: ", flag, path, value);
    if (!format.is_all_avro()) {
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
