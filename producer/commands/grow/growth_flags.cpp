#include "commands/grow/growth_flags.hpp"

#include <fmt/core.h>

#include "cli/values.hpp"
#include "options/hold.hpp"

namespace keyway {

std::vector<argument> growth_flags::arguments() {
  return {
      single("--hold-until", "TIME", hold_until_,
             "When producers start to use the new partitions, such as 2027-01-15T03:00:00Z. Leave "
             "time to deploy"),
      toggle("--drain", drains_,
             "Grow without a hold and gates. You stop the producers, and every group catches up. "
             "Without --to, change only the partitioner"),
      toggle("--external", is_external_,
             "Wait for Terraform, Strimzi or another tool to add the partitions"),
      single("--metadata-refresh", "DURATION", metadata_refresh_,
             "How long a producer can take to notice new partitions. Give more than twice its "
             "refresh interval (default 11m)"),
      single("--clock-skew", "DURATION", clock_skew_,
             "How far a producer's clock can differ from this machine's clock (default 10s)"),
      single("--delivery-timeout", "DURATION", delivery_timeout_,
             "How long a record can stay in a producer: delivery.timeout.ms, plus max.block.ms in "
             "Java (default 5m)")};
}

void growth_flags::apply(growth_terms& terms) const {
  if (hold_until_ && drains_)
    throw std::invalid_argument("a drained topic needs no hold: give --hold-until or --drain");
  if (drains_) terms.hold_until.reset();
  try {
    if (hold_until_) terms.hold_until = std::max<std::int64_t>(parse_hold_time(*hold_until_), 0);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(
        fmt::format("--hold-until {:.60}: {}", *hold_until_, failure.what()));
  }
  terms.is_external = terms.is_external || is_external_;
  const auto take = [](const char* flag, const std::optional<std::string>& text,
                       std::chrono::milliseconds& wait) {
    if (text)
      wait = *text == "0" || *text == "0s" ? std::chrono::milliseconds(0)
                                           : parse_duration(flag, *text);
  };
  take("--metadata-refresh", metadata_refresh_, terms.waits.metadata_refresh);
  take("--clock-skew", clock_skew_, terms.waits.clock_skew);
  take("--delivery-timeout", delivery_timeout_, terms.waits.delivery_timeout);
}

}  // namespace keyway
