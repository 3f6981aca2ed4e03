// Each returns one object and a newline. Scripts rely on the fields: add, but never change one.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/location.hpp"
#include "growth/growth_plan.hpp"
#include "growth/growth_status.hpp"
#include "report/catalog_text.hpp"
#include "report/results.hpp"

namespace keyway {

[[nodiscard]] std::string rehearsal_json(const rehearsal_report& report);
[[nodiscard]] std::string live_rehearsal_json(const live_rehearsal_report& report);
[[nodiscard]] std::string audit_json(const audit_report& report);
[[nodiscard]] std::string growth_plan_json(const growth_plan& plan, const growth_terms& terms);
[[nodiscard]] std::string growth_status_json(const growth_status& status);
[[nodiscard]] std::string bench_json(const bench_report& report);
[[nodiscard]] std::string load_json(const load_report& report);
[[nodiscard]] std::string where_json(std::span<const location> locations);
[[nodiscard]] std::string catalog_json(std::span<const catalog_entry> entries);
[[nodiscard]] std::string check_json(const check_report& report);

}  // namespace keyway
