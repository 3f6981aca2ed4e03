// The partitioner of byte_sum.c, written with all of the released C++ header.
#include <keyway/partitioner.hpp>
#include <numeric>

namespace {

using keyway::key_view;
using keyway::partition_count;
using keyway::partition_id;

static_assert(partition_count(2) < partition_count(3) && partition_id(1) == partition_id(1));
static_assert(partition_count(2).contains(partition_id(1)) && key_view().is_null());

bool parse_label(std::string_view value) {
  if (value.find(' ') != std::string_view::npos)
    throw std::invalid_argument("a label has no spaces");
  return true;
}

constexpr keyway::option_check check_label = keyway::check_with<parse_label>;

class byte_sum {
 public:
  static constexpr const char* name = "byte-sum";
  static constexpr const char* summary = "Places a key by its bytes' sum.";
  static constexpr std::array<keyway::option, 3> options{
      keyway::integer_option("factor", "Multiplies the sum.", "1", 1, 1000),
      keyway::choice_option("order", "Where to count from.", "up", "up|down"),
      keyway::with_flags(keyway::text_option("label", "Is only checked.", nullptr, check_label),
                         KEYWAY_OPTION_PER_TOPIC)};

  explicit byte_sum(const keyway::setup& setup)
      : host_(setup.host()),
        factor_(static_cast<std::uint64_t>(setup.integer("factor"))),
        counts_down_(setup.text("order") == "down") {
    constexpr std::int64_t year_2020_ms = 1'577'836'800'000;
    if (host_.now_ms() < year_2020_ms) throw std::runtime_error("the host is not as released");
    if (setup.given("label"))
      host_.log_warning((std::string(setup.topic()) + std::to_string(host_.seed())).c_str());
  }

  [[nodiscard]] partition_id partition(key_view key, partition_count count,
                                       const keyway::record& rest) const noexcept {
    if (rest.size().value_or(0) < 0) return keyway::no_partition;
    const partition_id last(count.value() - 1);
    if (key.is_null()) return rest.is_available(last) ? last : partition_id(0);
    if (key.text() == "refused") {
      host_.log_error("this key is refused");
      return keyway::no_partition;
    }
    return place(key_view(key.data(), key.size()), count);
  }

  static std::uint32_t traits() noexcept { return KEYWAY_TRAIT_KEY_DECIDES; }

  static bool scatters(key_view key) noexcept { return key.text() == key_view("scattered").text(); }

  void partition_batch(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                       std::span<std::int32_t> partitions) const noexcept {
    auto next = partitions.begin();
    for (const std::int32_t count : counts) {
      for (const keyway_key& key : keys)
        *next++ = place(key_view(key.data, key.size), partition_count(count)).value();
    }
  }

 private:
  [[nodiscard]] partition_id place(key_view key, partition_count count) const noexcept {
    const auto sum = std::accumulate(key.bytes().begin(), key.bytes().end(), std::uint64_t{0});
    const auto from_start = static_cast<std::int32_t>(sum * factor_ % count.unsigned_value());
    return partition_id(counts_down_ ? count.value() - 1 - from_start : from_start);
  }

  keyway::host host_;
  std::uint64_t factor_;
  bool counts_down_;
};

}  // namespace

KEYWAY_PARTITIONER(byte_sum)
