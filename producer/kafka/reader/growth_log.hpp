// The records in which `keyway grow` and the gates meet. docs/growth-protocol.md has the format.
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
  std::vector<std::int64_t> barrier = {};  // for each old partition, once sealed
  // The other fields, of which gates read only `id`. Neither names nor values have spaces.
  std::map<std::string, std::string, std::less<>> details = {};
  std::int64_t record_offset = -1;  // in the state topic, if it was read from there

  [[nodiscard]] bool is_under_way() const noexcept { return phase < growth_phase::sealed; }
  [[nodiscard]] std::string_view phase_name() const noexcept {
    return growth_phase_names[static_cast<std::size_t>(phase)];
  }
};

// One topic's records, folded. A record counts only if it names the last one that did, so of two
// writers that saw the same state, the first wins.
class growth_history {
 public:
  void apply(std::int64_t offset, std::string_view record);

  // By rising count. Throws std::runtime_error if a record could not be understood.
  [[nodiscard]] const std::vector<growth_state>& growths() const;
  // Why a record could not be understood, or empty; and the growths before that record.
  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }
  [[nodiscard]] const std::vector<growth_state>& understood() const noexcept { return growths_; }
  // The offset of the last record that counted, or -1.
  [[nodiscard]] std::int64_t head() const noexcept { return head_; }

  // The record that makes `next` the state, unless another comes first.
  [[nodiscard]] std::string record_for(const growth_state& next) const;

 private:
  std::vector<growth_state> growths_;
  std::int64_t head_ = -1;
  std::string fault_;
};

// Each vector has at least as many partitions as `barrier`. A negative commit is none.
[[nodiscard]] std::vector<std::int64_t> offsets_to_go(const std::vector<std::int64_t>& barrier,
                                                      const std::vector<std::int64_t>& committed,
                                                      const std::vector<std::int64_t>& starts);

}  // namespace keyway
