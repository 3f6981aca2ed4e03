// Reads the source in the order of the copy, and packs it.
#pragma once

#include "kafka/copy/key_order.hpp"
#include "kafka/copy/parcel.hpp"
#include "kafka/copy/situation.hpp"
#include "kafka/copy/source_reader.hpp"

namespace keyway {

struct ordered_parcel {
  parcel packed;
  // These two cover this parcel and all before it.
  bool is_mixed = false;
  late_records late;
};

// It is for one thread at a time, but any thread may call stop().
class parcel_source {
 public:
  // The first three arguments must outlive it. It continues from `state`.
  parcel_source(const copy_order& order, const source_facts& source, const partitioner& placer,
                std::optional<partitioner> today, const copy_state& state, std::size_t batch_bytes);

  // Returns none once all below `limit` has been taken. It stops short of `limit` if a barrier that
  // lies beyond it must be reached first. Calls up to that point must have the same limit.
  [[nodiscard]] std::optional<ordered_parcel> next(const offset_list& limit);
  // Makes a call that is waiting for the cluster fail soon.
  void stop() noexcept { is_stopped_ = true; }

  // Reads the source to find out whether every key up to `limit` is at home.
  [[nodiscard]] bool is_unmixed_up_to(const offset_list& limit);
  // This covers all that has been taken.
  [[nodiscard]] key_counts count_keys();

 private:
  [[nodiscard]] bool start_merge(const offset_list& limit);
  void follow_keys(stretch& taken);
  void recall_keys(const offset_list& up_to);

  const copy_order* order_;
  const source_facts* source_;
  std::atomic<bool> is_stopped_ = false;
  source_reader reader_;
  key_homes homes_;
  copy_router router_;
  packing rules_;
  offset_list origin_;
  offset_list next_;
  bool is_mixed_;
  late_records late_;
  std::optional<source_merge> merge_;
  std::size_t phase_ = 0;
  // A topic whose keys are all at home needs no ledger.
  std::optional<key_ledger> ledger_;
};

}  // namespace keyway
