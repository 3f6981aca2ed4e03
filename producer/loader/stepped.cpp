#include "loader/stepped.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "loader/equivalents.hpp"

namespace keyway {

elastic_steps steps_of(const partitioner& source) {
  const settings& options = source.options();
  if (options.contains("steps")) return elastic_steps::parse(options.at("steps"));
  return {.function = options.at("function"), .base = std::stoi(options.at("base"))};
}

partitioner with_steps(const partitioner& source, const elastic_steps& steps) {
  std::string spec = "elastic";
  for (const auto& [name, value] : source.options()) {
    if (name != "steps") append_option(spec, name, value);
  }
  // A spec that is shortened for a table keeps its end, which is then the steps' checksum.
  if (!steps.steps.empty()) append_option(spec, "steps", steps.text());
  const partitioner stepped(spec);
  return source.is_held() ? stepped.held() : stepped;
}

std::optional<planned_step> step_from(const partitioner& source, partition_count count) {
  if (!source.is_elastic()) return std::nullopt;
  const std::vector<planned_step> steps = steps_of(source).steps;
  const auto own = std::ranges::find(steps, count.value(), &planned_step::from);
  return own == steps.end() ? std::nullopt : std::optional(*own);
}

std::optional<partitioner> start_of_step(const partitioner& source, partition_count count) {
  if (!source.is_elastic()) {
    const std::optional<std::string> spec = elastic_successor(source.spec());
    if (!spec) return std::nullopt;
    const partitioner successor(*spec, count);
    return source.is_held() ? successor.held() : successor;
  }
  elastic_steps steps = steps_of(source);
  if (steps.base > count.value() || source.options().contains("hold")) return std::nullopt;
  std::erase_if(steps.steps, [&](const planned_step& step) { return step.from >= count.value(); });
  // The topic may have stopped short of the end of its last step.
  for (planned_step& step : steps.steps) {
    step.to = std::min(step.to, count.value());
    std::erase_if(step.moves, [&](const slot_move& move) { return move.target >= step.to; });
  }
  return with_steps(source, steps);
}

std::string no_start_text(const partitioner& source) {
  return "--balance adds a step to elastic, which cannot take over from " +
         shown_spec(source.spec()) +
         " without moving keys between old partitions. Give a hash with no seed or map, or an "
         "elastic "
         "that has no hold and a base of at most today's count";
}

}  // namespace keyway
