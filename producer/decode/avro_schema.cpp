#include "decode/avro_schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "base/json.hpp"
#include "decode/decimal.hpp"

namespace keyway {
namespace {

using schema_json = nlohmann::json;

// These names are in the order of avro_type.
constexpr std::array<std::string_view, 13> avro_type_names{
    "null",   "boolean", "int",  "long",  "float", "double", "bytes",
    "string", "record",  "enum", "array", "map",   "fixed"};

struct logical_rule {
  std::string_view name;
  avro_type carrier;
  logical_type logical;
  std::int64_t unit;
};

constexpr auto logical_rules = std::to_array<logical_rule>(
    {{"decimal", avro_type::bytes, logical_type::decimal, 0},
     {"decimal", avro_type::fixed, logical_type::decimal, 0},
     {"uuid", avro_type::string, logical_type::uuid, 0},
     {"uuid", avro_type::fixed, logical_type::uuid, 0},
     {"date", avro_type::int32, logical_type::date, 0},
     {"time-millis", avro_type::int32, logical_type::time, 1000},
     {"time-micros", avro_type::int64, logical_type::time, 1'000'000},
     {"timestamp-millis", avro_type::int64, logical_type::timestamp, 1000},
     {"timestamp-micros", avro_type::int64, logical_type::timestamp, 1'000'000},
     {"timestamp-nanos", avro_type::int64, logical_type::timestamp, 1'000'000'000},
     {"local-timestamp-millis", avro_type::int64, logical_type::local_timestamp, 1000},
     {"local-timestamp-micros", avro_type::int64, logical_type::local_timestamp, 1'000'000},
     {"local-timestamp-nanos", avro_type::int64, logical_type::local_timestamp, 1'000'000'000}});

const schema_json& attribute(const schema_json& object, const char* name,
                             bool (schema_json::*is_right)() const noexcept = nullptr) {
  const auto match = object.find(name);
  if (match != object.end() && (is_right == nullptr || (*match.*is_right)())) return *match;
  throw std::invalid_argument(
      fmt::format("\"{}\" is missing or has the wrong type in {:.80}", name, object.dump()));
}

std::string text_attribute(const schema_json& object, const char* name) {
  return attribute(object, name, &schema_json::is_string);
}

// The specification says to ignore a logical type that is unknown or does not fit its base type.
void add_logical_type(const schema_json& object, avro_node& node) {
  const auto name = object.find("logicalType");
  if (name == object.end() || !name->is_string()) return;
  // Some tools write the scale as "2" or 2.0.
  const schema_json written = object.value("scale", schema_json(0));
  const auto number =
      parse_decimal(written.is_string() ? written.get<std::string>() : written.dump());
  const std::int64_t scale = number ? number->integer().value_or(-1) : -1;
  for (const logical_rule& rule : logical_rules) {
    if (rule.name != name->get<std::string>() || rule.carrier != node.type) continue;
    if (rule.logical == logical_type::uuid && node.type == avro_type::fixed && node.size != 16)
      return;
    if (rule.logical == logical_type::decimal) {
      if (scale < 0 || scale > max_decimal_digits) return;
      node.scale = scale;
    }
    node.logical = rule.logical;
    node.unit = rule.unit;
  }
}

class schema_parser {
 public:
  explicit schema_parser(std::deque<avro_node>& nodes) : nodes_(&nodes) {}

  const avro_node* parse(const schema_json& source, const std::string& space) {
    if (source.is_string()) return by_name(source, space);
    if (source.is_array()) {
      avro_node& node = add(avro_type::choice);
      for (const schema_json& branch : source) node.children.push_back(parse(branch, space));
      return &node;
    }
    const schema_json& type = attribute(source, "type");
    const auto known = type.is_string() ? type_called(type) : std::nullopt;
    if (!known) return parse(type, space);
    avro_node& node = add(*known);
    if (*known == avro_type::array || *known == avro_type::map) {
      node.children.push_back(
          parse(attribute(source, *known == avro_type::map ? "values" : "items"), space));
    } else if (*known >= avro_type::record) {
      define(source, space, node);
    }
    add_logical_type(source, node);
    return &node;
  }

 private:
  static std::optional<avro_type> type_called(const std::string& name) {
    if (name == "error") return avro_type::record;
    const auto* match = std::ranges::find(avro_type_names, name);
    if (match == avro_type_names.end()) return std::nullopt;
    return static_cast<avro_type>(match - avro_type_names.begin());
  }

  avro_node& add(avro_type type) {
    avro_node& node = nodes_->emplace_back();
    node.type = type;
    return node;
  }

  const avro_node* by_name(const std::string& name, const std::string& space) {
    if (const auto type = type_called(name); type && *type < avro_type::record) return &add(*type);
    for (const std::string& full : {fmt::format("{}.{}", space, name), name, '.' + name}) {
      if (const auto match = named_.find(full); match != named_.end()) return match->second;
    }
    throw std::invalid_argument(
        fmt::format("the type \"{:.80}\" is not defined before its use", name));
  }

  void define(const schema_json& source, std::string space, avro_node& node) {
    std::string name = text_attribute(source, "name");
    if (const std::size_t dot = name.rfind('.'); dot != std::string::npos) {
      space = name.substr(0, dot);
      name.erase(0, dot + 1);
    } else if (const auto own = source.find("namespace"); own != source.end() && own->is_string()) {
      space = *own;
    }
    named_[space + '.' + name] = &node;
    if (node.type == avro_type::fixed) {
      node.size = attribute(source, "size", &schema_json::is_number_unsigned);
    } else if (node.type == avro_type::enumeration) {
      for (const schema_json& symbol : attribute(source, "symbols", &schema_json::is_array))
        node.names.push_back(symbol);
    } else {
      for (const schema_json& field : attribute(source, "fields", &schema_json::is_array)) {
        node.names.push_back(text_attribute(field, "name"));
        node.children.push_back(parse(attribute(field, "type"), space));
      }
    }
  }

  std::deque<avro_node>* nodes_;
  std::map<std::string, const avro_node*> named_;
};

schema_json parse_schema_json(const std::string& text) {
  schema_json parsed = schema_json::parse(
      text, depth_limit(256, "it is nested more than 256 levels deep"), true, true);
  // A schema registry returns the schema as a string inside an object.
  if (!parsed.contains("type") && parsed.contains("schema") && parsed["schema"].is_string())
    return parse_schema_json(parsed["schema"]);
  return parsed;
}

void add_paths(const avro_node& node, const std::string& start, int depth,
               std::vector<std::string>& paths) {
  constexpr std::size_t most_paths = 200;
  for (std::size_t at = 0; at < node.children.size() && depth < 8 && paths.size() < most_paths;
       ++at) {
    std::string path = start;
    if (node.type == avro_type::record) paths.push_back(path += node.names[at]);
    if (node.type == avro_type::map) path += '*';
    add_paths(*node.children[at], path == start ? path : path + '.', depth + 1, paths);
  }
}

}  // namespace

avro_schema::avro_schema(const std::vector<std::string>& texts) {
  schema_parser parser(nodes_);
  try {
    for (const std::string& text : texts) root_ = parser.parse(parse_schema_json(text), "");
  } catch (const schema_json::exception& failure) {
    const std::string_view cause = failure.what();
    throw std::invalid_argument(fmt::format("{:.200}", cause.substr(cause.find("] ") + 2)));
  }
}

std::vector<std::string> avro_schema::field_paths() const {
  std::vector<std::string> paths;
  add_paths(root(), "", 0, paths);
  return paths;
}

}  // namespace keyway
