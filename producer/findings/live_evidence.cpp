#include "findings/live_evidence.hpp"

namespace keyway {
namespace {

bool is_idle(const live_evidence& live) {
  const time_span written = live.current.written.when;
  return live.topic.rate() == 0 && written.is_known() && written.last < live.now - long_silence_ms;
}

}  // namespace

live_evidence audit_sample(std::shared_ptr<key_places> places, const audit_request& request,
                           const later_places& places_since) {
  constexpr int most_changeovers = 3;
  const auto audited = [&](std::shared_ptr<key_places> part) {
    audit_result written = audit(*part, request);
    return placed_sample{.places = std::move(part), .written = std::move(written)};
  };
  const placed_sample whole = audited(std::move(places));
  live_evidence live{.topic = {}, .whole = whole, .current = whole};
  for (int round = 0; round < most_changeovers; ++round) {
    const std::optional<std::int64_t> since = last_changeover(live.current);
    if (!since) break;
    std::shared_ptr<key_places> later = places_since(*since);
    if (later->all().empty()) break;
    live.current = audited(std::move(later));
    live.changeover = since;
  }
  live.writer = find_todays_writer(live.current.written, request.own.front());
  return live;
}

live_diagnosis diagnose_evidence(const live_evidence& live, const partitioner& today,
                                 const stream_summary& stream, verdict& skew, bool is_over_limit) {
  // Round-robin placement is a finding, unless the user named that partitioner.
  const bool scatters_on_purpose =
      today.ignores_keys() && live.writer.basis == writer_basis::assumed;
  std::vector<live_finding> findings = diagnose_writers(live.current, scatters_on_purpose);
  if (auto change = recent_switch(live.whole.written, live.now)) findings.push_back(*change);
  live_diagnosis diagnosis{.findings = diagnose(live.topic, std::move(findings))};
  reconcile(skew, diagnosis.findings, live.topic, stream, is_over_limit);
  if (is_idle(live) && live.current.written.writers.size() == 1 && !is_over_limit) {
    diagnosis.is_idle_since_growth =
        std::erase_if(diagnosis.findings, [](const live_finding& each) {
          return each.cause == trouble::stale_count;
        }) > 0;
  }
  return diagnosis;
}

}  // namespace keyway
