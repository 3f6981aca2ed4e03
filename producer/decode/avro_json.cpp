#include "decode/avro_json.hpp"

#include "base/calendar.hpp"
#include "base/encoding.hpp"
#include "base/json_string.hpp"
#include "decode/decimal.hpp"

namespace keyway {
namespace {

std::string integer_json(const avro_node& node, std::int64_t number) {
  std::optional<std::string> text;
  if (node.logical == logical_type::date) {
    text = date_text(number);
  } else if (node.logical == logical_type::time) {
    text = time_of_day_text(number, node.unit);
  } else if (node.logical != logical_type::none) {
    text = timestamp_text(number, node.unit);
  }
  if (!text) return std::to_string(number);
  return '"' + *text + (node.logical == logical_type::timestamp ? "Z\"" : "\"");
}

std::string bytes_text(const avro_node& node, std::string_view bytes) {
  if (node.logical == logical_type::decimal) {
    if (auto text = decimal_text(bytes, node.scale)) return *std::move(text);
  }
  return node.logical == logical_type::uuid && !bytes.empty() ? uuid_text(bytes) : to_hex(bytes);
}

void append_container(std::string& json, avro_input& input, const avro_node& node) {
  if (node.type == avro_type::choice) {
    const auto branch = static_cast<std::size_t>(input.integer(node));
    if (!input.has_failed()) append_avro_json(json, input, *node.children[branch]);
    return;
  }
  const auto append_member = [&](bool is_first, std::string_view name, const avro_node& child) {
    if (!is_first) json += ',';
    if (node.type != avro_type::array) {
      append_json_string(json, name);
      json += ':';
    }
    append_avro_json(json, input, child);
  };
  json += node.type == avro_type::array ? '[' : '{';
  if (node.type == avro_type::record) {
    for (std::size_t at = 0; at < node.children.size(); ++at)
      append_member(at == 0, node.names[at], *node.children[at]);
  } else {
    input.for_each_item([&](std::int64_t index) {
      append_member(index == 0, node.type == avro_type::map ? input.bytes(input.zigzag()) : "",
                    *node.children.front());
    });
  }
  json += node.type == avro_type::array ? ']' : '}';
}

}  // namespace

void append_avro_json(std::string& json, avro_input& input, const avro_node& node) {
  switch (node.type) {
    case avro_type::null:
      json += "null";
      return;
    case avro_type::boolean:
      json += input.integer(node) == 0 ? "false" : "true";
      return;
    case avro_type::int32:
    case avro_type::int64:
      json += integer_json(node, input.integer(node));
      return;
    case avro_type::float32:
    case avro_type::float64:
      json += real_json(input.real(node), node.type == avro_type::float32);
      return;
    case avro_type::enumeration: {
      const auto symbol = static_cast<std::size_t>(input.integer(node));
      if (!input.has_failed()) append_json_string(json, node.names[symbol]);
      return;
    }
    case avro_type::string:
      append_json_string(json, input.contents(node));
      return;
    case avro_type::bytes:
    case avro_type::fixed:
      append_json_string(json, bytes_text(node, input.contents(node)));
      return;
    default:
      input.nested([&] { append_container(json, input, node); });
  }
}

}  // namespace keyway
