#include "commands/check/report.hpp"

#include <fmt/core.h>

#include <array>

#include "base/json.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace keyway {

namespace {

const char* outcome_name(outcome result) noexcept {
  constexpr std::array names{"passed", "not claimed", "warning", "failed"};
  return names[static_cast<std::size_t>(result)];
}

}  // namespace

std::string check_text(const check_report& report) {
  table rows("lll");
  for (const check_report::row& each : report.rows) {
    rows.add({each.check, outcome_name(each.verdict.result), printable(each.verdict.detail)});
  }
  std::string text = fmt::format("{}\n{}\n", printable(report.path), rows.text(2));
  if (report.nanoseconds_per_key) {
    text += fmt::format(
        "{:.1f} ns/key, compared with {:.1f} ns/key for murmur2, on keys of about 10 bytes.\n",
        *report.nanoseconds_per_key, report.murmur2_nanoseconds_per_key);
  }
  return text + shown_spec(report.partitioner) +
         (report.passed() ? " keeps the contract.\n" : " breaks the contract.\n");
}

std::string check_json(const check_report& report) {
  json rows = json::array();
  for (const check_report::row& each : report.rows) {
    rows.push_back({{"check", each.check},
                    {"outcome", outcome_name(each.verdict.result)},
                    {"detail", each.verdict.detail}});
  }
  const auto& cost = report.nanoseconds_per_key;
  return dump(
      {{"partitioner", report.partitioner},
       {"path", report.path},
       {"passed", report.passed()},
       {"checks", rows},
       {"ns_per_key", cost ? json(rounded(*cost)) : json()},
       {"murmur2_ns_per_key", cost ? json(rounded(report.murmur2_nanoseconds_per_key)) : json()}});
}

}  // namespace keyway
