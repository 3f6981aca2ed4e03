#include "strategies/steps.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <stdexcept>

#include "hashing/crc32.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

constexpr std::uint64_t highest_step_number = 2'000'000;

[[noreturn]] void refuse_steps(const std::string& cause) {
  throw std::invalid_argument(cause + ": copy the whole value again from keyway plan or grow");
}

std::string checksum_of(std::string_view text) {
  std::array<char, 9> digits{};
  const byte_span bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  static_cast<void>(std::snprintf(digits.data(), digits.size(), "%08x", plain_crc32(bytes, 0)));
  return digits.data();
}

std::int32_t step_number(std::string_view digits) {
  const auto value = parse_unsigned(digits);
  if (!value || *value > highest_step_number) refuse_steps("a number in it is damaged");
  return static_cast<std::int32_t>(*value);
}

std::array<std::string_view, 2> halves_of(std::string_view text, char separator) {
  const std::size_t mark = text.find(separator);
  if (mark == std::string_view::npos) refuse_steps("a step in it is damaged");
  return {text.substr(0, mark), text.substr(mark + 1)};
}

slot_move parse_move(std::string_view text) {
  const auto [source, rest] = halves_of(text, 's');
  const auto [slots, target] = halves_of(rest, 'p');
  const std::size_t dash = slots.find('-');
  const std::string_view last = dash == std::string_view::npos ? slots : slots.substr(dash + 1);
  return {.source = step_number(source),
          .first = static_cast<std::uint32_t>(step_number(slots.substr(0, dash))),
          .last = static_cast<std::uint32_t>(step_number(last)),
          .target = step_number(target)};
}

planned_step parse_step(std::string_view text, std::int32_t least_from) {
  const std::vector<std::string_view> pieces = split(text, '.');
  const auto [from, to] = halves_of(pieces.front(), '-');
  planned_step step{.from = step_number(from), .to = step_number(to)};
  if (step.from < least_from || step.to <= step.from)
    refuse_steps("its steps do not rise from its base");
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const slot_move move = parse_move(piece);
    if (move.target < step.from) refuse_steps("it would move keys between old partitions");
    if (move.source >= step.from || move.target >= step.to)
      refuse_steps("a step in it names a partition outside that step");
    if (move.first > move.last || move.last >= slot_count ||
        (!step.moves.empty() &&
         move.place_of(move.first) <= step.moves.back().place_of(step.moves.back().last)))
      refuse_steps("its slots overlap, or are out of range or out of order");
    step.moves.push_back(move);
  }
  return step;
}

}  // namespace

elastic_steps elastic_steps::parse(std::string_view text) {
  if (text.size() > max_steps_size) refuse_steps("it has over 65536 characters");
  if (!text.starts_with("v1."))
    refuse_steps("it does not start with v1, so it is damaged or needs a later keyway");
  const std::size_t mark = text.rfind('_');
  if (mark == std::string_view::npos || text.substr(mark + 1) != checksum_of(text.substr(0, mark)))
    refuse_steps("its checksum does not match, so it is damaged or was cut short");
  const std::vector<std::string_view> parts = split(text.substr(3, mark - 3), '_');
  if (parts.size() < 2 || parts.size() > max_steps + 1)
    refuse_steps("it must have from 1 to 64 steps");
  const auto [function, base] = halves_of(parts.front(), '.');
  elastic_steps parsed{.function = std::string(function), .base = step_number(base)};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::int32_t least = parsed.steps.empty() ? parsed.base : parsed.steps.back().to;
    parsed.steps.push_back(parse_step(part, least));
  }
  return parsed;
}

std::string elastic_steps::text() const {
  std::string text = "v1." + function + '.' + std::to_string(base);
  for (const planned_step& step : steps) {
    text += '_' + std::to_string(step.from) + '-' + std::to_string(step.to);
    for (const slot_move& move : step.moves) {
      text += '.' + std::to_string(move.source) + 's' + std::to_string(move.first);
      if (move.last != move.first) text += '-' + std::to_string(move.last);
      text += 'p' + std::to_string(move.target);
    }
  }
  return text + '_' + checksum_of(text);
}

}  // namespace keyway
