#include "kafka/copy/parcel.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "hashing/xxhash.hpp"

namespace keyway {
namespace {

// A record's length, attributes, timestamp and offset take at most this much.
constexpr std::size_t record_framing = 21;

void compress_all(batches_by_partition& batches, unsigned codec) {
  std::vector<record_batch*> all;
  for (std::vector<record_batch>& own : batches) {
    for (record_batch& batch : own) all.push_back(&batch);
  }
  share_out(std::min(usable_cores(), 8U), all.size(),
            [&](unsigned, std::size_t at) { all[at]->compress(codec); });
}

// The marks are stored in one record, so a wide topic gets fewer of them.
std::uint64_t mark_interval(const stretch& taken, std::size_t targets, const packing& rules) {
  constexpr std::size_t most_offsets = 20'000;
  const std::size_t most_marks = 1 + (most_offsets / (taken.to.size() + targets));
  return std::max<std::uint64_t>(rules.records_between_marks,
                                 1 + (taken.records.size() / most_marks));
}

}  // namespace

std::size_t copy_router::partition_for(key_view key, std::int32_t old_partition) const {
  if (key.is_null()) return static_cast<std::size_t>(old_partition) % partitions();
  if (placer_.scatters(key)) return xxh3(key.bytes()) % partitions();
  const partition_id answer = placer_.partition(key, count_);
  if (count_.contains(answer)) return static_cast<std::size_t>(answer.value());
  throw std::runtime_error("cannot place the key " + quoted_key(key.text()) + ": " +
                           placer_.explain(answer, count_));
}

std::uint64_t record_hash(std::int64_t timestamp, std::string_view body) noexcept {
  return xxh3(key_view(body).bytes()) +
         (static_cast<std::uint64_t>(timestamp) * 0x9E3779B97F4A7C15U);
}

std::uint64_t digest_term(std::uint64_t hash, std::int32_t partition,
                          std::int64_t offset) noexcept {
  const std::array words{hash, static_cast<std::uint64_t>(partition),
                         static_cast<std::uint64_t>(offset)};
  return XXH3_64bits(words.data(), sizeof words);
}

parcel pack(const stretch& taken, const copy_router& router, const packing& rules) {
  const std::size_t targets = router.partitions();
  parcel packed{.to = taken.to};
  packed.batches.resize(targets);
  packed.hashes.resize(targets);
  std::vector<std::uint32_t> routes;
  std::vector<std::size_t> unpacked_bytes(targets);
  routes.reserve(taken.records.size());
  for (const held_record& record : taken.records) {
    routes.push_back(
        static_cast<std::uint32_t>(router.partition_for(record.key(), record.partition)));
    unpacked_bytes[routes.back()] += record.body.size() + record_framing;
  }

  const std::uint64_t interval = mark_interval(taken, targets, rules);
  std::uint64_t next_mark = interval;
  copy_mark mark{.passed = offset_list(taken.to.size()), .ends = offset_list(targets)};
  for (const held_record& record : taken.records) {
    const std::size_t target = routes[mark.records];
    const std::size_t size = record.body.size() + record_framing;
    std::vector<record_batch>& batches = packed.batches[target];
    if (batches.empty() || batches.back().bytes().size() + size > rules.batch_bytes)
      batches.emplace_back(std::max(size, std::min(unpacked_bytes[target], rules.batch_bytes)));
    batches.back().add(record.timestamp, record.body);
    unpacked_bytes[target] -= size;
    packed.hashes[target].push_back(record_hash(record.timestamp, record.body));
    packed.bytes += record.body.size();
    if (record.body.size() > packed.largest.body.size()) packed.largest = record;

    std::int64_t& passed = mark.passed[static_cast<std::size_t>(record.partition)];
    passed = std::max(passed, record.offset + 1);
    ++mark.ends[target];
    ++mark.records;
    if (mark.records < next_mark && mark.records < taken.records.size()) continue;
    packed.marks.push_back(mark);
    next_mark += interval;
  }
  if (rules.codec != 0) compress_all(packed.batches, rules.codec);
  return packed;
}

void parcel::enter_in(copy_state& state, const offset_list& firsts) const {
  state.next = to;
  if (marks.empty()) return;
  copy_extent& written = state.written;
  for (copy_mark mark : marks) {
    std::ranges::transform(mark.passed, state.passed, mark.passed.begin(), std::ranges::max);
    for (std::size_t at = 0; at < firsts.size(); ++at)
      mark.ends[at] += firsts[at] < 0 ? written.ends[at] : firsts[at];
    mark.records += written.records;
    state.marks.push_back(std::move(mark));
  }
  for (std::size_t at = 0; at < firsts.size(); ++at) {
    for (std::int64_t offset = firsts[at]; const std::uint64_t hash : hashes[at])
      written.digest += digest_term(hash, static_cast<std::int32_t>(at), offset++);
  }
  state.passed = state.marks.back().passed;
  written.ends = state.marks.back().ends;
  written.records = state.marks.back().records;
}

}  // namespace keyway
