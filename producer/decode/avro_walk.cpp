#include "decode/avro_walk.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "decode/decimal.hpp"

namespace keyway {
namespace {

void skip_container(avro_input& input, const avro_node& node) noexcept;

// Most of a scan's time goes here, so plain values cost no call.
[[gnu::always_inline]] inline void skip_value(avro_input& input, const avro_node& node) noexcept {
  switch (node.type) {
    case avro_type::null:
      return;
    case avro_type::boolean:
    case avro_type::int32:
    case avro_type::int64:
    case avro_type::enumeration:
      static_cast<void>(input.integer(node));
      return;
    case avro_type::float32:
    case avro_type::float64:
      input.skip(node.type == avro_type::float32 ? 4 : 8);
      return;
    case avro_type::bytes:
    case avro_type::string:
    case avro_type::fixed:
      static_cast<void>(input.contents(node));
      return;
    default:
      skip_container(input, node);
  }
}

void skip_container(avro_input& input, const avro_node& node) noexcept {
  input.nested([&] {
    if (node.type == avro_type::record) {
      for (const avro_node* field : node.children) skip_value(input, *field);
    } else if (node.type == avro_type::choice) {
      const auto branch = static_cast<std::size_t>(input.integer(node));
      if (!input.has_failed()) skip_value(input, *node.children[branch]);
    } else {
      input.for_each_item([&](std::int64_t) {
        if (node.type == avro_type::map) input.skip(input.zigzag());
        skip_value(input, *node.children.front());
      });
    }
  });
}

bool has_contents(std::string_view bytes, const avro_node& node, const avro_probe& probe) noexcept {
  if (probe.embedded) return probe.embedded->matches(bytes);
  if (node.logical == logical_type::decimal) bytes = shortest_unscaled(bytes);
  const bool ignores_case = node.logical == logical_type::uuid && node.type == avro_type::string;
  return std::ranges::any_of(probe.contents, [&](const std::string& expected) {
    return ignores_case ? std::ranges::equal(bytes, expected, {}, ascii_lower, ascii_lower)
                        : bytes == expected;
  });
}

// Several steps may lead into one item or entry, so each is tried from the same position.
bool probe_child(avro_input& input, const avro_node& child, const avro_probe& probe,
                 std::int64_t index, std::string_view name) noexcept {
  for (const avro_probe::step& step : probe.steps) {
    if ((step.index >= 0 && step.index != index) || (step.name && *step.name != name)) continue;
    if (avro_input trial = input; walk_avro(trial, child, step.next.get()) || trial.has_failed()) {
      input = trial;
      return true;
    }
  }
  skip_value(input, child);
  return false;
}

bool probe_container(avro_input& input, const avro_node& node, const avro_probe& probe) noexcept {
  bool is_match = false;
  if (node.type == avro_type::record) {
    auto step = probe.steps.begin();
    for (std::size_t at = 0; at < node.children.size(); ++at) {
      if (step != probe.steps.end() && static_cast<std::size_t>(step->index) == at) {
        is_match |= walk_avro(input, *node.children[at], (step++)->next.get());
      } else {
        skip_value(input, *node.children[at]);
      }
    }
  } else if (node.type == avro_type::choice) {
    const std::int64_t branch = input.integer(node);
    const auto step = std::ranges::find(probe.steps, branch, &avro_probe::step::index);
    is_match = walk_avro(input, *node.children[static_cast<std::size_t>(branch)],
                         step == probe.steps.end() ? nullptr : step->next.get());
  } else {
    input.for_each_item([&](std::int64_t index) {
      const std::string_view name = node.type == avro_type::map ? input.bytes(input.zigzag()) : "";
      is_match |= probe_child(input, *node.children.front(), probe, index, name);
    });
  }
  return is_match;
}

}  // namespace

bool walk_avro(avro_input& input, const avro_node& node, const avro_probe* probe) noexcept {
  if (probe == nullptr) {
    skip_value(input, node);
    return false;
  }
  switch (node.type) {
    case avro_type::null:
      return true;
    case avro_type::boolean:
    case avro_type::int32:
    case avro_type::int64:
    case avro_type::enumeration:
      return input.integer(node) == probe->integer;
    case avro_type::float32:
    case avro_type::float64: {
      const double number = input.real(node);
      return number == probe->real || (std::isnan(number) && std::isnan(probe->real.value_or(0)));
    }
    case avro_type::bytes:
    case avro_type::string:
    case avro_type::fixed:
      return has_contents(input.contents(node), node, *probe);
    default: {
      bool is_match = false;
      input.nested([&] { is_match = probe_container(input, node, *probe); });
      return is_match;
    }
  }
}

}  // namespace keyway
