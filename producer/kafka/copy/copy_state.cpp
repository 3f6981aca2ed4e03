#include "kafka/copy/copy_state.hpp"

#include <nlohmann/json.hpp>

#include "base/json.hpp"

namespace keyway {

// The members' names are the stored names, so none may change.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(landmark, partition, offset, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(copy_mark, passed, ends, records)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(copy_extent, ends, records, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(key_counts, split, ordered_by_time, only_on_former, is_estimate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(late_records, count, most_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(copy_state, began_at, source, source_id, source_landmark,
                                   source_partitioner, target, target_id, partitioner,
                                   final_settings, origin, next, passed, written, checked, marks,
                                   aborted_records, is_mixed, late, keys, copied_at, whole_at,
                                   whole_records, finished_at, moved_groups)

namespace {

constexpr int state_version = 1;

bool has_matching_lists(const copy_state& state) {
  const std::size_t sources = state.origin.size();
  const std::size_t targets = state.written.ends.size();
  return sources > 0 && targets > 0 && state.next.size() == sources &&
         state.passed.size() == sources && state.checked.ends.size() == targets &&
         std::ranges::all_of(state.marks, [&](const copy_mark& mark) {
           return mark.passed.size() <= sources && mark.ends.size() == targets;
         });
}

}  // namespace

std::string copy_state::text() const {
  nlohmann::json object = *this;
  object["version"] = state_version;
  return object.dump();
}

copy_state copy_state::parse(std::string_view text) {
  constexpr const char* foreign = "it is not the progress of a keyway copy";
  try {
    const auto object = nlohmann::json::parse(text, depth_limit(8, foreign));
    if (const int version = object.at("version"); version != state_version) {
      throw std::invalid_argument("it has version " + std::to_string(version) +
                                  ", so it needs a later keyway");
    }
    auto state = object.get<copy_state>();
    if (has_matching_lists(state)) return state;
  } catch (const nlohmann::json::exception&) {
    throw std::invalid_argument(foreign);
  }
  throw std::invalid_argument(foreign);
}

}  // namespace keyway
