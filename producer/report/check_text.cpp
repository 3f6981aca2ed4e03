#include "report/check_text.hpp"

#include <fmt/core.h>

#include <array>

#include "report/table.hpp"
#include "report/text.hpp"

namespace keyway {

const char* outcome_name(outcome result) noexcept {
  constexpr std::array names{"passed", "not claimed", "warning", "failed"};
  return names[static_cast<std::size_t>(result)];
}

std::string check_text(const check_report& report) {
  table rows("lll");
  for (const check_report::row& each : report.rows) {
    rows.add({each.check, outcome_name(each.found.result), printable(each.found.detail)});
  }
  std::string text = fmt::format("{}\n{}\n", printable(report.path), rows.text(2));
  if (report.nanoseconds_per_key) {
    text +=
        fmt::format("{:.1f} ns/key, beside {:.1f} ns/key for murmur2, on keys of about 10 bytes.\n",
                    *report.nanoseconds_per_key, report.murmur2_nanoseconds_per_key);
  }
  return text + shown_spec(report.partitioner) +
         (report.passed() ? " keeps the contract.\n" : " breaks the contract.\n");
}

}  // namespace keyway
