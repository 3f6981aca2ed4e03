// Turns a C++20 class into a partitioner library. docs/writing-a-partitioner.md has the guide.
#pragma once

#include <keyway/plugin.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace keyway {

class partition_id {
 public:
  constexpr explicit partition_id(std::int32_t value) noexcept : value_(value) {}
  [[nodiscard]] constexpr std::int32_t value() const noexcept { return value_; }
  friend constexpr bool operator==(partition_id, partition_id) = default;

 private:
  std::int32_t value_;
};

// Fails the record. Log the cause first, with host::log_error().
inline constexpr partition_id no_partition{KEYWAY_NO_PARTITION};

// A partition count is at least 1.
class partition_count {
 public:
  constexpr explicit partition_count(std::int32_t value) noexcept : value_(value) {}
  [[nodiscard]] constexpr std::int32_t value() const noexcept { return value_; }
  [[nodiscard]] constexpr std::uint32_t unsigned_value() const noexcept {
    return static_cast<std::uint32_t>(value_);
  }
  [[nodiscard]] constexpr bool contains(partition_id partition) const noexcept {
    return partition.value() >= 0 && partition.value() < value_;
  }
  friend constexpr auto operator<=>(partition_count, partition_count) = default;

 private:
  std::int32_t value_;
};

// A key_view borrows the key's bytes. A null key differs from an empty key.
class key_view {
 public:
  constexpr key_view() noexcept = default;
  constexpr key_view(const std::uint8_t* data, std::size_t size) noexcept
      : data_(data), size_(data == nullptr ? 0 : size) {}
  // A key that is made from text is never null.
  explicit key_view(std::string_view text) noexcept
      : data_(reinterpret_cast<const std::uint8_t*>(text.empty() ? "" : text.data())),
        size_(text.size()) {}

  [[nodiscard]] constexpr bool is_null() const noexcept { return data_ == nullptr; }
  [[nodiscard]] constexpr const std::uint8_t* data() const noexcept { return data_; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] constexpr std::span<const std::uint8_t> bytes() const noexcept {
    return {data_, size_};
  }
  [[nodiscard]] std::string_view text() const noexcept {
    return {reinterpret_cast<const char*>(data_), size_};
  }

 private:
  const std::uint8_t* data_ = nullptr;
  std::size_t size_ = 0;
};

// Describes a record apart from its key. It is valid until partition() returns.
class record {
 public:
  constexpr explicit record(const keyway_record& raw) noexcept : raw_(&raw) {}

  // Returns the size of the key and value in bytes, if the host knows it.
  [[nodiscard]] std::optional<std::int64_t> size() const noexcept {
    return raw_->size < 0 ? std::nullopt : std::optional(raw_->size);
  }
  [[nodiscard]] bool is_available(partition_id partition) const noexcept {
    return raw_->is_available(raw_->context, partition.value()) != 0;
  }

 private:
  const keyway_record* raw_;
};

// The host is the program that loaded the library. A partitioner may keep a copy of this object,
// and use it from any thread.
class host {
 public:
  constexpr explicit host(const keyway_host& raw) noexcept : raw_(&raw) {}

  [[nodiscard]] std::uint64_t seed() const noexcept { return raw_->seed; }
  [[nodiscard]] std::int64_t now_ms() const noexcept { return raw_->now_ms(raw_->context); }
  void log_error(const char* message) const noexcept { log(KEYWAY_LOG_ERROR, message); }
  void log_warning(const char* message) const noexcept { log(KEYWAY_LOG_WARNING, message); }

 private:
  void log(int level, const char* message) const noexcept {
    raw_->log(raw_->context, level, message);
  }

  const keyway_host* raw_;
};

// An option is one row of a partitioner's table of options.
using option = keyway_option;
using option_check = int (*)(const char* value, char* error, std::size_t error_size);

[[nodiscard]] constexpr option text_option(const char* name, const char* help,
                                           const char* default_value = nullptr,
                                           option_check check = nullptr) noexcept {
  return {name, help, default_value, KEYWAY_OPTION_TEXT, 0, 0, 0, nullptr, check};
}

// With no default, the option is required.
[[nodiscard]] constexpr option integer_option(const char* name, const char* help,
                                              const char* default_value, std::int64_t min,
                                              std::int64_t max) noexcept {
  const std::uint32_t flags = default_value == nullptr ? KEYWAY_OPTION_REQUIRED : 0;
  return {name, help, default_value, KEYWAY_OPTION_INTEGER, flags, min, max, nullptr, nullptr};
}

// `choices` are separated by '|'.
[[nodiscard]] constexpr option choice_option(const char* name, const char* help,
                                             const char* default_value,
                                             const char* choices) noexcept {
  return {name, help, default_value, KEYWAY_OPTION_CHOICE, 0, 0, 0, choices, nullptr};
}

[[nodiscard]] constexpr option with_flags(option row, std::uint32_t flags) noexcept {
  row.flags |= flags;
  return row;
}

// Makes an option_check from a function that takes the value and throws if it is bad.
template <auto Parse>
int check_with(const char* value, char* error, std::size_t error_size) noexcept {
  try {
    static_cast<void>(Parse(std::string_view(value)));
    return 0;
  } catch (const std::exception& failure) {
    static_cast<void>(std::snprintf(error, error_size, "%s", failure.what()));
    return 1;
  }
}

// A partitioner is constructed from a setup, which is valid until the constructor returns.
class setup {
 public:
  setup(const keyway_setup& raw, std::span<const option> options) noexcept
      : raw_(&raw), options_(options) {}

  [[nodiscard]] keyway::host host() const noexcept { return keyway::host(*raw_->host); }
  // Returns an empty name if there is no topic, as in a plan.
  [[nodiscard]] std::string_view topic() const noexcept { return raw_->topic; }

  // Returns true if the user set `hold`, even if the hold has ended.
  [[nodiscard]] bool has_hold() const noexcept {
    return raw_->struct_size > offsetof(keyway_setup, has_hold) && raw_->has_hold != 0;
  }

  // Returns the value that the user gave, if any.
  [[nodiscard]] std::optional<std::string_view> given(std::string_view name) const noexcept {
    for (const keyway_setting& setting : std::span(raw_->settings, raw_->setting_count)) {
      if (name == setting.name) return setting.value;
    }
    return std::nullopt;
  }

  // Returns the user's value, or else the default. Throws if there is neither.
  [[nodiscard]] std::string_view text(std::string_view name) const {
    if (const auto value = given(name)) return *value;
    for (const option& row : options_) {
      if (name == row.name && row.default_value != nullptr) return row.default_value;
    }
    throw std::invalid_argument("option " + std::string(name) + " is missing: set it");
  }

  [[nodiscard]] std::int64_t integer(std::string_view name) const {
    const std::string digits(text(name));
    std::int64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto parsed = std::from_chars(digits.data(), end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      throw std::invalid_argument(std::string(name) + "=" + digits + ": give a whole number");
    }
    return value;
  }

 private:
  const keyway_setup* raw_;
  std::span<const option> options_;
};

namespace detail {

template <class Partitioner>
struct binding {
  static_assert(
      requires(Partitioner& self, const record& rest) {
        { self.partition(key_view(), partition_count(1), rest) } noexcept;
      },
      "a partitioner needs: partition_id partition(key_view, partition_count, const record&) "
      "noexcept");

  static constexpr std::span<const option> options() noexcept {
    if constexpr (requires { Partitioner::options; }) {
      return Partitioner::options;
    } else {
      return {};
    }
  }

  static void* create(const keyway_setup* raw, char* error, std::size_t error_size) noexcept {
    try {
      if constexpr (std::is_constructible_v<Partitioner, const setup&>) {
        return new Partitioner(setup(*raw, options()));
      } else {
        return new Partitioner();
      }
    } catch (const std::exception& failure) {
      static_cast<void>(std::snprintf(error, error_size, "%s", failure.what()));
    } catch (...) {
      static_cast<void>(std::snprintf(error, error_size, "its constructor threw"));
    }
    return nullptr;
  }

  static void destroy(void* self) noexcept { delete static_cast<Partitioner*>(self); }

  static std::int32_t partition(void* self, const std::uint8_t* key, std::size_t key_size,
                                std::int32_t count, const keyway_record* rest) noexcept {
    return static_cast<Partitioner*>(self)
        ->partition(key_view(key, key_size), partition_count(count), record(*rest))
        .value();
  }

  static std::uint32_t traits([[maybe_unused]] const void* self) noexcept {
    if constexpr (requires(const Partitioner& instance) { instance.traits(); }) {
      return static_cast<const Partitioner*>(self)->traits();
    } else {
      return 0;
    }
  }

  static constexpr keyway_plugin describe() noexcept {
    keyway_plugin plugin{};
    plugin.abi_version = KEYWAY_ABI_VERSION;
    plugin.struct_size = sizeof(keyway_plugin);
    plugin.name = Partitioner::name;
    plugin.summary = Partitioner::summary;
    plugin.options = options().data();
    plugin.option_count = static_cast<std::uint32_t>(options().size());
    plugin.option_size = sizeof(option);
    plugin.create = create;
    plugin.destroy = destroy;
    plugin.partition = partition;
    plugin.traits = traits;
    if constexpr (requires(const Partitioner& self) { self.scatters(key_view()); }) {
      plugin.scatters = [](const void* self, const std::uint8_t* key, std::size_t size) noexcept {
        return static_cast<const Partitioner*>(self)->scatters(key_view(key, size)) ? 1 : 0;
      };
    }
    if constexpr (requires { &Partitioner::partition_batch; }) {
      plugin.partition_batch = [](void* self, const keyway_key* keys, std::size_t key_count,
                                  const std::int32_t* counts, std::size_t count_count,
                                  std::int32_t* partitions) noexcept {
        static_cast<Partitioner*>(self)->partition_batch(
            std::span(keys, key_count), std::span(counts, count_count),
            std::span(partitions, key_count * count_count));
      };
    }
    return plugin;
  }
};

}  // namespace detail
}  // namespace keyway

// Use once in a library, outside any namespace. The class has:
//   static constexpr const char* name, summary;
//   partition_id partition(key_view, partition_count, const record&) noexcept;  any thread
// and may have:
//   static constexpr std::array<option, N> options;
//   a constructor from const setup&, which may throw;
//   std::uint32_t traits() const noexcept;     KEYWAY_TRAIT_* bits
//   bool scatters(key_view) const noexcept;
//   void partition_batch(keys, counts, partitions) noexcept;  spans, as in keyway_plugin
#define KEYWAY_PARTITIONER(Partitioner)                                                         \
  extern "C" const keyway_plugin* keyway_plugin_entry(void) {                                   \
    static constexpr keyway_plugin plugin = ::keyway::detail::binding<Partitioner>::describe(); \
    return &plugin;                                                                             \
  }
