#include <atomic>
#include <cstdlib>
#include <keyway/partitioner.hpp>
#include <thread>

// Takes the partitions in turn, with the fault that its option names.
class faulty {
 public:
  static constexpr const char* name = "faulty";
  static constexpr const char* summary = "Breaks the contract on request.";
  static constexpr std::array options{keyway::choice_option(
      "fault", "What to get wrong.", "none",
      "none|out-of-range|silent|false-claim|crash-on-null|empty-key|follows-leaders|per-thread")};

  explicit faulty(const keyway::setup& setup) : fault_(setup.text("fault")) {}

  keyway::partition_id partition(keyway::key_view key, keyway::partition_count count,
                                 const keyway::record& rest) noexcept {
    const keyway::partition_id first(0);
    const keyway::partition_id last(count.value() - 1);
    const keyway::partition_id beyond(count.value());
    if (fault_ == "out-of-range" && key.text().starts_with('7')) return beyond;
    if (fault_ == "empty-key" && !key.is_null() && key.size() == 0) return beyond;
    if (fault_ == "silent") return keyway::no_partition;
    if (fault_ == "crash-on-null" && key.is_null()) std::abort();
    if (fault_ == "follows-leaders") return rest.is_available(first) ? first : last;
    if (fault_ == "per-thread") return std::this_thread::get_id() == creator_ ? first : last;
    return keyway::partition_id(static_cast<std::int32_t>(calls_++ % count.unsigned_value()));
  }

  [[nodiscard]] std::uint32_t traits() const noexcept {
    const bool claims =
        fault_ == "false-claim" || fault_ == "follows-leaders" || fault_ == "per-thread";
    return claims ? KEYWAY_TRAIT_KEY_DECIDES : 0;
  }

 private:
  std::string fault_;
  std::thread::id creator_ = std::this_thread::get_id();
  std::atomic<std::uint64_t> calls_ = 0;
};

KEYWAY_PARTITIONER(faulty)
