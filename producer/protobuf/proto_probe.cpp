#include "protobuf/proto_probe.hpp"

#include <algorithm>

#include "base/calendar.hpp"
#include "base/encoding.hpp"
#include "base/json_string.hpp"
#include "base/text.hpp"
#include "options/option_text.hpp"
#include "protobuf/proto_files.hpp"

namespace keyway {
namespace {

using field_type = pb::FieldDescriptor;

std::string as_json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

class proto_compiler {
 public:
  proto_compiler(field_log& log, std::size_t condition)
      : log_(&log), condition_(condition), text_(log.conditions()[condition].value) {}

  std::unique_ptr<proto_probe> of_message(const pb::Descriptor& message, std::string_view path) {
    auto probe = std::make_unique<proto_probe>();
    const well_known kind = well_known_kind(message);
    if (!path.empty() && (kind == well_known::free_form || kind == well_known::any))
      return embedding(path);
    for (int at = 0; at < message.field_count(); ++at) {
      const field_type& field = *message.field(at);
      auto rest = path_after(path, field.name());
      if (!rest) rest = path_after(path, field.json_name());
      if (rest) add_steps(field, *rest, *probe);
    }
    std::erase_if(probe->steps, [](const proto_probe::step& each) { return !each.next; });
    return probe->steps.empty() ? nullptr : std::move(probe);
  }

  proto_condition result;

 private:
  void add_steps(const field_type& field, std::string_view path, proto_probe& probe) {
    const auto add = [&](int index, std::optional<std::string> key,
                         std::optional<std::string_view> rest) {
      if (!rest) return;
      const field_type& value = field.is_map() ? *field.message_type()->field(1) : field;
      probe.steps.push_back({&field, index, std::move(key), of_value(value, *rest)});
    };
    const std::string_view first = path.substr(0, path.find('.'));
    if (field.is_map() && first == "*") {
      add(-1, {}, path_after(path, first));
    } else if (field.is_map()) {
      if (path.empty()) note(false);
      for (std::size_t end = 1; end <= path.size(); ++end)
        add(-1, std::string(path.substr(0, end)), path_after(path, path.substr(0, end)));
    } else if (field.is_repeated()) {
      if (const int index = number_in<int>(first).value_or(-1); index >= 0)
        add(index, {}, path_after(path, first));
      add(-1, {}, first == "*" ? path_after(path, first) : path);
    } else {
      add(-1, {}, path);
    }
  }

  std::unique_ptr<proto_probe> of_value(const field_type& field, std::string_view path) {
    constexpr int most_nodes = 100'000;
    if (++nodes_ > most_nodes)
      throw std::invalid_argument("the path matches too many places in the schema: use fewer '*'");
    if (!path.empty() && field.message_type() != nullptr)
      return of_message(*field.message_type(), path);
    if (!path.empty()) return field.type() == field_type::TYPE_STRING ? embedding(path) : nullptr;
    auto probe = std::make_unique<proto_probe>();
    probe->matches_unset = text_ == "null" && field.has_presence();
    const std::size_t needs = result.needs.size();
    expect(field, *probe);
    const bool fits = probe->matches_unset || probe->number || !probe->texts.empty();
    if (fits && (probe->matches_unset || result.needs.size() == needs)) result.must_parse = true;
    note(fits);
    return fits ? std::move(probe) : nullptr;
  }

  std::unique_ptr<proto_probe> embedding(std::string_view path) {
    auto probe = std::make_unique<proto_probe>();
    probe->embedded = std::make_unique<embedded_field>(*log_, condition_, path);
    result.must_parse = result.has_embedded = true;
    return probe;
  }

  void note(bool fits) {
    result.finding =
        std::max(result.finding, fits ? field_finding::present : field_finding::of_another_type);
  }

  void expect(const field_type& field, proto_probe& probe) {
    switch (field.cpp_type()) {
      case field_type::CPPTYPE_MESSAGE:
        expect_well_known(*field.message_type(), probe);
        return;
      case field_type::CPPTYPE_STRING:
        expect_bytes(field, text_, probe);
        if (const auto bytes = from_hex(text_);
            bytes && !bytes->empty() && field.type() == field_type::TYPE_BYTES)
          expect_bytes(field, *bytes, probe);
        return;
      case field_type::CPPTYPE_BOOL:
        if (text_ == "true" || text_ == "false") probe.texts.push_back(text_);
        return;
      case field_type::CPPTYPE_FLOAT:
        if (const auto real = number_in<float>(text_))
          probe.texts.push_back(real_json(*real, true));
        return;
      case field_type::CPPTYPE_DOUBLE:
        if (const auto real = number_in<double>(text_))
          probe.texts.push_back(real_json(*real, false));
        return;
      case field_type::CPPTYPE_ENUM:
        expect_symbol(field, probe);
        return;
      default:
        probe.number = parse_decimal(text_);
        if (probe.number) need_number(field, probe.number->integer().value_or(0));
    }
  }

  // A field that has its default value is usually not written, so no such value can be watched for.
  void expect_bytes(const field_type& field, const std::string& bytes, proto_probe& probe) {
    probe.texts.push_back(
        as_json_string(field.type() == field_type::TYPE_BYTES ? to_hex(bytes) : bytes));
    if (!bytes.empty()) result.needs.push_back({&field, {.bit = 0, .bytes = bytes}});
  }

  void need_number(const field_type& field, std::int64_t number) {
    auto low_bits = static_cast<std::uint32_t>(number);
    switch (field.type()) {
      case field_type::TYPE_SINT32:
      case field_type::TYPE_SINT64:
        low_bits = (low_bits << 1U) ^ (number < 0 ? UINT32_MAX : 0);
        break;
      case field_type::TYPE_FIXED32:
      case field_type::TYPE_FIXED64:
      case field_type::TYPE_SFIXED32:
      case field_type::TYPE_SFIXED64:
        return;
      default:
        break;
    }
    if (number != 0) result.needs.push_back({&field, {.bit = 0, .low_bits = low_bits}});
  }

  void expect_symbol(const field_type& field, proto_probe& probe) {
    const pb::EnumValueDescriptor* named = field.enum_type()->FindValueByName(text_);
    const std::optional<int> number = named == nullptr ? number_in<int>(text_) : named->number();
    if (!number) return;
    const pb::EnumValueDescriptor* printed = field.enum_type()->FindValueByNumber(*number);
    probe.texts.push_back(printed == nullptr ? std::to_string(*number)
                                             : as_json_string(printed->name()));
    if (*number != field.default_value_enum()->number()) need_number(field, *number);
  }

  void expect_well_known(const pb::Descriptor& message, proto_probe& probe) {
    const auto expect_text = [&](const std::optional<std::string>& text) {
      if (text) probe.texts.push_back(as_json_string(*text));
    };
    const well_known kind = well_known_kind(message);
    if (kind == well_known::wrapper) expect(*message.field(0), probe);
    if (kind == well_known::field_mask || (kind == well_known::date && parse_date(text_)))
      expect_text(text_);
    if (kind == well_known::decimal || kind == well_known::decimal_text)
      probe.number = parse_decimal(text_);
    if (kind == well_known::duration && text_.ends_with('s'))
      probe.number = parse_decimal(text_.substr(0, text_.size() - 1));
    if (const auto time = parse_time_of_day(text_); time && kind == well_known::time_of_day)
      expect_text(proto_time_of_day_text(*time));
    if (const auto time = parse_timestamp(text_); time && kind == well_known::timestamp) {
      expect_text(proto_timestamp_text(*time));
      need_number(*message.field(0), time->seconds);
    }
    if (kind == well_known::free_form) {
      probe.texts = {text_, as_json_string(text_)};
      probe.number = parse_decimal(text_);
    }
  }

  field_log* log_;
  std::size_t condition_;
  std::string text_;
  int nodes_ = 0;
};

bool step_matches(const proto_probe::step& step, const pb::Message& message,
                  proto_printer& printer) {
  const pb::Reflection& reflection = *message.GetReflection();
  proto_value value{.message = &message, .field = step.field};
  if (step.field->is_map()) {
    return std::ranges::any_of(printer.entries_of(value), [&](const auto& entry) {
      return step.key.value_or(entry.first) == entry.first &&
             step.next->matches(entry.second, printer);
    });
  }
  if (!step.field->is_repeated()) {
    const bool is_unset = step.field->has_presence() && !reflection.HasField(message, step.field);
    return is_unset ? step.next->matches_unset : step.next->matches(value, printer);
  }
  for (value.index = 0; value.index < reflection.FieldSize(message, step.field); ++value.index) {
    if ((step.index < 0 || step.index == value.index) && step.next->matches(value, printer))
      return true;
  }
  return false;
}

void add_proto_paths(const pb::Descriptor& message, const std::string& start, int depth,
                     std::vector<std::string>& paths) {
  constexpr std::size_t most_paths = 200;
  for (int at = 0; at < message.field_count() && depth < 4 && paths.size() < most_paths; ++at) {
    const field_type& field = *message.field(at);
    paths.push_back(start + field.name());
    const pb::Descriptor* child = field.message_type();
    if (child != nullptr && !field.is_map() && well_known_kind(*child) == well_known::none)
      add_proto_paths(*child, paths.back() + '.', depth + 1, paths);
  }
}

}  // namespace

bool proto_probe::matches(const pb::Message& message, proto_printer& printer) const {
  if (!embedded)
    return std::ranges::any_of(
        steps, [&](const step& each) { return step_matches(each, message, printer); });
  std::string json;
  printer.append_message(json, message);
  return embedded->matches(json);
}

bool proto_probe::matches(const proto_value& value, proto_printer& printer) const {
  if (value.field->message_type() != nullptr && (embedded || !steps.empty()))
    return matches(value.as_message(), printer);
  if (embedded) return embedded->matches(value.as_string());
  std::string json;
  printer.append_value(json, value);
  if (std::ranges::find(texts, json) != texts.end()) return true;
  // A decimal is printed as a string, and a duration ends in its unit.
  std::string_view digits = json;
  if (digits.starts_with('"'))
    digits = digits.substr(1, digits.size() - (digits.ends_with("s\"") ? 3 : 2));
  return number && parse_decimal(digits) == number;
}

proto_condition compile_condition(const pb::Descriptor& message, field_log& log,
                                  std::size_t condition) {
  proto_compiler compiler(log, condition);
  compiler.result.probe = compiler.of_message(message, log.conditions()[condition].path);
  return std::move(compiler.result);
}

std::vector<std::string> field_paths_of(const pb::Descriptor& message) {
  std::vector<std::string> paths;
  add_proto_paths(message, "", 0, paths);
  return paths;
}

}  // namespace keyway
