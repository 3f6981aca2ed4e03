#include <keyway/partitioner.hpp>

// Ids 0 to 999 go to partition 0, and 1000 to 1999 to partition 1. After the last partition, the
// ranges start again at partition 0.
class id_range {
 public:
  static constexpr const char* name = "id-range";
  static constexpr const char* summary = "Keeps neighbouring numeric ids together.";
  static constexpr std::array options{
      keyway::integer_option("width", "Ids in one range.", "1000", 1, 1'000'000'000)};

  explicit id_range(const keyway::setup& setup)
      : host_(setup.host()), width_(static_cast<std::uint64_t>(setup.integer("width"))) {}

  [[nodiscard]] keyway::partition_id partition(keyway::key_view key, keyway::partition_count count,
                                               const keyway::record& /*rest*/) const noexcept {
    std::uint64_t id = 0;
    const auto parsed = std::from_chars(key.text().begin(), key.text().end(), id);
    if (parsed.ec != std::errc() || parsed.ptr != key.text().end()) {
      host_.log_error("the key is not a decimal id");
      return keyway::no_partition;
    }
    return keyway::partition_id(static_cast<std::int32_t>(id / width_ % count.unsigned_value()));
  }

  static std::uint32_t traits() noexcept { return KEYWAY_TRAIT_KEY_DECIDES; }

 private:
  keyway::host host_;
  std::uint64_t width_;
};

KEYWAY_PARTITIONER(id_range)
