// Parses and writes the records that `keyway grow` puts in the state topic for the gates.
// docs/growth-protocol.md describes the format.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

inline constexpr const char* default_state_topic = "_keyway-growth";

enum class growth_phase : std::uint8_t { pending, adding, added, sealed, aborted, released };
inline constexpr std::array<std::string_view, 6> growth_phase_names{
    "pending", "adding", "added", "sealed", "aborted", "released"};

struct growth_state {
  growth_phase phase = growth_phase::pending;
  std::int32_t from = 0;
  std::int32_t to = 0;
  // Once the growth is sealed, this has an offset for each old partition.
  std::vector<std::int64_t> barrier = {};
  // These are the record's other fields. Gates read only `id`. Names and values have no spaces.
  std::map<std::string, std::string, std::less<>> details = {};
  // This is the record's offset, if it was read from the state topic.
  std::int64_t record_offset = -1;

  [[nodiscard]] bool is_under_way() const noexcept { return phase < growth_phase::sealed; }
  [[nodiscard]] std::string_view phase_name() const noexcept {
    return growth_phase_names[static_cast<std::size_t>(phase)];
  }
};

// A history is the result of applying one topic's records in order. A record counts only if its
// `follows` field is the offset of the last record that counted. So if two writers saw the same
// state, the first to write wins.
class growth_history {
 public:
  void apply(std::int64_t offset, std::string_view record);

  // Returns the growths in order of partition count. Throws std::runtime_error if a record could
  // not be parsed.
  [[nodiscard]] const std::vector<growth_state>& growths() const;
  // fault() says why a record could not be parsed, and is otherwise empty. understood() returns the
  // growths before that record.
  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }
  [[nodiscard]] const std::vector<growth_state>& understood() const noexcept { return growths_; }
  // Returns the offset of the last record that counted, or -1.
  [[nodiscard]] std::int64_t head() const noexcept { return head_; }

  // Returns the record that makes `next` the current state, unless another record is written first.
  [[nodiscard]] std::string record_for(const growth_state& next) const;

 private:
  std::vector<growth_state> growths_;
  std::int64_t head_ = -1;
  std::string fault_;
};

// Returns how far the group is from the barrier on each partition. Each vector must be at least as
// long as `barrier`. A negative committed offset means that the group has not committed.
[[nodiscard]] std::vector<std::int64_t> offsets_to_go(const std::vector<std::int64_t>& barrier,
                                                      const std::vector<std::int64_t>& committed,
                                                      const std::vector<std::int64_t>& starts);

}  // namespace keyway
