#include "decode/avro_probe.hpp"

#include <algorithm>
#include <charconv>

#include "base/calendar.hpp"
#include "decode/decimal.hpp"
#include "keys/key_type.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Each expect_* returns whether `text` is well-formed for the type, even if no value can equal it.

bool expect_integer(const avro_node& node, const std::string& text, avro_probe& probe) {
  if (const auto number = parse_decimal(text)) {
    probe.integer = number->integer();
    return true;
  }
  if (node.logical == logical_type::none) return false;
  if (node.logical == logical_type::date) return (probe.integer = parse_date(text)).has_value();
  const auto time =
      node.logical == logical_type::time ? parse_time_of_day(text) : parse_timestamp(text);
  if (time) probe.integer = time->in_ticks(node.unit);
  return time.has_value();
}

template <class Real>
bool expect_real(std::string_view text, avro_probe& probe) {
  Real number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (end != text.end() || text.empty()) return false;
  if (error == std::errc()) probe.real = number;
  return true;
}

bool expect_contents(const avro_node& node, const std::string& text, avro_probe& probe) {
  const auto expect = [&](const bytes_or_none& bytes) {
    if (bytes) probe.contents.push_back(*bytes);
  };
  if (node.logical == logical_type::decimal) {
    const auto number = parse_decimal(text);
    if (number) expect(number->unscaled(node.scale));
    return number.has_value();
  }
  if (node.logical == logical_type::uuid && node.type == avro_type::fixed) {
    std::string digits = canonical_uuid(text).value_or(text);
    std::erase(digits, '-');
    expect(from_hex(digits));
    return !probe.contents.empty();
  }
  expect(text);
  if (node.type != avro_type::string) expect(from_hex(text));
  return true;
}

bool expect_value(const avro_node& node, const std::string& text, avro_probe& probe) {
  switch (node.type) {
    case avro_type::null:
      return text == "null";
    case avro_type::boolean:
      probe.integer = text == "true" ? 1 : 0;
      return text == "true" || text == "false";
    case avro_type::int32:
    case avro_type::int64:
      return expect_integer(node, text, probe);
    case avro_type::float32:
      return expect_real<float>(text, probe);
    case avro_type::float64:
      return expect_real<double>(text, probe);
    case avro_type::enumeration:
      probe.integer = std::ranges::find(node.names, text) - node.names.begin();
      return probe.integer < std::ssize(node.names);
    default:
      return expect_contents(node, text, probe);
  }
}

class probe_compiler {
 public:
  probe_compiler(field_log& log, std::size_t condition) : log_(&log), condition_(condition) {}

  // Every cycle in a schema passes a record, which takes a step of the path, so this ends.
  std::unique_ptr<avro_probe> compile(const avro_node& node, std::string_view path) {
    constexpr int most_nodes = 1'000'000;
    if (++nodes_ > most_nodes)
      throw std::invalid_argument("the path matches too many places in the schema: use fewer '*'");
    auto probe = std::make_unique<avro_probe>();
    if (node.children.empty() && node.type != avro_type::record) {
      if (!path.empty()) {
        if (node.type != avro_type::string || node.logical != logical_type::none) return nullptr;
        probe->embedded = std::make_unique<embedded_field>(*log_, condition_, path);
        has_embedded = true;
        return probe;
      }
      const bool fits = expect_value(node, log_->conditions()[condition_].value, *probe);
      finding = std::max(finding, fits ? field_finding::present : field_finding::of_another_type);
      return fits ? std::move(probe) : nullptr;
    }
    if (path.empty()) finding = std::max(finding, field_finding::of_another_type);
    add_steps(node, path, *probe);
    std::erase_if(probe->steps, [](const avro_probe::step& each) { return !each.next; });
    return probe->steps.empty() ? nullptr : std::move(probe);
  }

  field_finding finding = field_finding::absent;
  bool has_embedded = false;

 private:
  void add_steps(const avro_node& node, std::string_view path, avro_probe& probe) {
    const auto add = [&](std::int64_t index, std::optional<std::string> name, std::size_t child,
                         std::optional<std::string_view> rest) {
      if (rest)
        probe.steps.push_back({index, std::move(name), compile(*node.children[child], *rest)});
    };
    const std::string_view first = path.substr(0, path.find('.'));
    if (node.type == avro_type::array) {
      const auto index = parse_unsigned(first);
      if (index && *index < INT64_MAX)
        add(static_cast<std::int64_t>(*index), {}, 0, path_after(path, first));
      add(-1, {}, 0, first == "*" ? path_after(path, first) : path);
    } else if (node.type == avro_type::map && first == "*") {
      add(-1, {}, 0, path_after(path, first));
    } else if (node.type == avro_type::map) {
      for (std::size_t end = 1; end <= path.size(); ++end)
        add(-1, std::string(path.substr(0, end)), 0, path_after(path, path.substr(0, end)));
    } else {
      for (std::size_t at = 0; at < node.children.size(); ++at) {
        add(static_cast<std::int64_t>(at), {}, at,
            node.type == avro_type::choice ? path : path_after(path, node.names[at]));
      }
    }
  }

  field_log* log_;
  std::size_t condition_;
  int nodes_ = 0;
};

}  // namespace

compiled_condition compile_condition(const avro_schema& schema, field_log& log,
                                     std::size_t condition) {
  probe_compiler compiler(log, condition);
  auto probe = compiler.compile(schema.root(), log.conditions()[condition].path);
  log.note(condition, compiler.finding);
  return {.probe = std::move(probe), .has_embedded = compiler.has_embedded};
}

}  // namespace keyway
