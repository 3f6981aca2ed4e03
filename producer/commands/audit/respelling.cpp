#include "commands/audit/respelling.hpp"

namespace keyway {
namespace {

constexpr std::size_t most_sampled_places = 2048;

double unhashed_share(const audit_result& audit) {
  std::uint64_t records = audit.unexplained.records;
  for (const topic_writer& each : audit.writers)
    records += each.source.ignores_keys() ? each.records : 0;
  return share_of(records, audit.records - audit.keyless.records);
}

// Audits every `stride`-th place. Returns none if a key is not spelled that way.
std::optional<audit_result> audit_as(const key_spelling& spelling, const key_places& places,
                                     const audit_request& request, std::size_t stride) {
  key_places respelled;
  std::vector<time_span> times;
  for (std::size_t at = 0; at < places.all().size(); at += stride) {
    const key_place& place = places.all()[at];
    const key_view written = places.keys().key(place.key);
    const bytes_or_none bytes = written.size() == 0 ? "" : spelling.bytes_of(written.text());
    if (!bytes) return std::nullopt;
    const std::size_t added = respelled.add(written.is_null() ? key_view() : key_view(*bytes),
                                            partition_id(place.partition), place.records, -1);
    times.resize(respelled.all().size());
    times[added].add(place.when);
  }
  respelled.set_times(times);
  return audit(respelled, request);
}

}  // namespace

bool respelled_audit::proves_nothing() const {
  const auto is_own_hash = [](const topic_writer& each) {
    return each.source.spec().find("spring-long") != std::string::npos;
  };
  return (spelling.type == key_type::int64 || spelling.type == key_type::int32) &&
         std::ranges::all_of(audit.writers, is_own_hash);
}

std::optional<respelled_audit> audit_respelled(const key_places& places,
                                               const audit_request& request,
                                               const audit_result& as_written) {
  const double to_beat = unhashed_share(as_written) / 2;
  if (to_beat == 0) return std::nullopt;
  const std::size_t stride = 1 + (places.all().size() / most_sampled_places);
  std::vector<std::string_view> sample;
  for (std::size_t at = 0; at < places.all().size(); at += stride) {
    const key_view key = places.keys().key(places.all()[at].key);
    if (key.size() > 0) sample.push_back(key.text());
  }
  std::optional<respelled_audit> best;
  for (const key_spelling& spelling : possible_spellings(sample)) {
    const double limit = best ? unhashed_share(best->audit) : to_beat;
    auto tried = limit > 0 ? audit_as(spelling, places, request, stride) : std::nullopt;
    if (tried && stride > 1 && unhashed_share(*tried) < limit)
      tried = audit_as(spelling, places, request, 1);
    if (tried && unhashed_share(*tried) < limit) best = {spelling, *std::move(tried)};
  }
  return best;
}

}  // namespace keyway
