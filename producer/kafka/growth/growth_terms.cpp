#include "kafka/growth/growth_terms.hpp"

#include <fmt/format.h>

#include <array>
#include <ranges>

#include "base/calendar.hpp"
#include "loader/spec.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

constexpr std::array optional_details{std::pair{"base", &growth_terms::base},
                                      std::pair{"hold", &growth_terms::hold_until},
                                      std::pair{"request", &growth_terms::request_ends_at},
                                      std::pair{"added", &growth_terms::added_at},
                                      std::pair{"sealed", &growth_terms::sealed_at},
                                      std::pair{"drained", &growth_terms::drained_offsets},
                                      std::pair{"early", &growth_terms::early_records}};
constexpr std::array wait_details{std::pair{"refresh", &growth_waits::metadata_refresh},
                                  std::pair{"skew", &growth_waits::clock_skew},
                                  std::pair{"delivery", &growth_waits::delivery_timeout}};

// A record's values cannot have spaces. The characters in `more` are escaped too.
std::string escaped_for_record(std::string_view plain, std::string_view more = {}) {
  std::string text;
  for (const char letter : plain) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = byte > ' ' && byte <= '~' && more.find(letter) == std::string_view::npos;
    text += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return text;
}

std::set<std::string> names_in(const growth_state& recorded, const char* field) {
  std::set<std::string> names;
  const auto entry = recorded.details.find(field);
  if (entry == recorded.details.end()) return names;
  for (const auto name : std::views::split(entry->second, ','))
    names.emplace(name.begin(), name.end());
  return names;
}

}  // namespace

growth_terms growth_terms::from(const growth_state& recorded) {
  growth_terms terms;
  terms.state = recorded;
  terms.partitioner = terms.state.details["partitioner"];
  const auto number = [&](const char* name) -> std::optional<std::int64_t> {
    const auto entry = recorded.details.find(name);
    const auto value =
        entry == recorded.details.end() ? std::nullopt : parse_unsigned(entry->second);
    if (!value || *value > INT64_MAX / 8) return std::nullopt;
    return static_cast<std::int64_t>(*value);
  };
  terms.is_external = number("external") == 1;
  terms.is_barrier_doubtful = number("doubtful") == 1;
  if (const auto id = recorded.details.find("id"); id != recorded.details.end())
    terms.topic_id = id->second;
  terms.early_groups = names_in(recorded, "ungated");
  for (const std::string& name : names_in(recorded, "forced")) {
    if (const auto* kind = std::ranges::find(risk_names, name); kind != risk_names.end())
      terms.forced_risks.insert(static_cast<risk_kind>(kind - risk_names.begin()));
  }
  for (const auto& [name, field] : optional_details) terms.*field = number(name);
  for (const auto& [name, field] : wait_details)
    terms.waits.*field =
        std::chrono::milliseconds(number(name).value_or((terms.waits.*field).count()));
  return terms;
}

growth_state growth_terms::in_phase(growth_phase phase) const {
  growth_state next = state;
  next.phase = phase;
  next.details["partitioner"] = partitioner;
  if (is_external) next.details["external"] = "1";
  if (is_barrier_doubtful) next.details["doubtful"] = "1";
  if (topic_id) next.details["id"] = *topic_id;
  if (!early_groups.empty()) next.details["ungated"] = fmt::to_string(fmt::join(early_groups, ","));
  if (!forced_risks.empty())
    next.details["forced"] = fmt::to_string(fmt::join(forced_names(), ","));
  for (const auto& [name, field] : optional_details) {
    next.details.erase(name);
    if (const std::optional<std::int64_t> value = this->*field)
      next.details[name] = std::to_string(*value);
  }
  for (const auto& [name, field] : wait_details)
    next.details[name] = std::to_string((waits.*field).count());
  return next;
}

std::vector<std::string> growth_terms::forced_names() const {
  const auto names =
      std::views::transform(forced_risks, [](risk_kind kind) { return growth_risk{kind}.name(); });
  return {names.begin(), names.end()};
}

std::int64_t growth_terms::add_by() const noexcept {
  return hold_until.value_or(0) - (waits.metadata_refresh + waits.clock_skew).count();
}

std::int64_t growth_terms::seal_at() const noexcept {
  return std::max(hold_until.value_or(0), added_at.value_or(0) + waits.metadata_refresh.count()) +
         (waits.clock_skew + waits.delivery_timeout).count();
}

std::optional<growth_terms> last_not_aborted(std::vector<growth_terms> growths) {
  if (!growths.empty() && growths.back().state.phase == growth_phase::aborted) growths.pop_back();
  return growths.empty() ? std::nullopt : std::optional(growths.back());
}

std::string recorded_name(const partitioner& source) {
  std::string plain = source.library().plugin().name;
  for (const auto& [name, value] : source.options()) append_option(plain, name, value);
  return escaped_for_record(plain);
}

std::string recorded_group(std::string_view group) { return escaped_for_record(group, "%,="); }

std::string held_spec(const partitioner& source, const growth_terms& terms) {
  std::string spec = source.spec();
  const partitioner_spec typed = partitioner_spec::parse(spec);
  settings added = source.options();
  if (terms.hold_until)
    added["hold"] = fmt::format("{}@{}", terms.state.from, utc_text(*terms.hold_until, true));
  for (const auto& [name, value] : added) {
    if (!typed.options.contains(name)) append_option(spec, name, value);
  }
  return spec;
}

}  // namespace keyway
