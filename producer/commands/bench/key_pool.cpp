#include "commands/bench/key_pool.hpp"

#include <optional>

#include "hashing/split_mix.hpp"

namespace keyway {
namespace {

class pool_replay final : public key_source {
 public:
  pool_replay(const key_pool& pool, int times) : pool_(&pool), left_(times) {}

  bool next(key_batch& batch) override {
    batch.clear();
    if (left_-- > 0) batch.keys = pool_->keys();
    return !batch.keys.empty();
  }

  [[nodiscard]] double progress() const noexcept override { return 0; }

 private:
  const key_pool* pool_;
  int left_;
};

}  // namespace

key_pool::key_pool(key_source& source) {
  constexpr std::size_t most_keys = 1U << 16U;
  constexpr std::size_t most_bytes = 64U << 20U;
  std::vector<std::optional<std::string>> keys;
  std::size_t size = 0;
  const auto has_room = [&] { return keys.size() < most_keys && size < most_bytes; };
  const auto take = [&](std::optional<std::string> key) {
    size += key ? key->size() : 0;
    keys.push_back(std::move(key));
  };
  for (key_batch batch; has_room() && source.next(batch);) {
    for (std::size_t row = 0; row < batch.keys.size(); ++row) {
      const key_view key = batch.keys[row];
      for (std::uint64_t left = batch.count(row); left > 0 && has_room(); --left)
        take(key.is_null() ? std::nullopt : std::optional(std::string(key.text())));
    }
  }
  if (has_room()) source.finish();
  records_read_ = keys.size();
  for (split_mix random(1); has_room();)
    take(keys.at(random.below(static_cast<std::uint32_t>(records_read_))));
  bytes_.reserve(size);
  for (const std::optional<std::string>& key : keys) {
    const std::size_t start = bytes_.size();
    bytes_ += key.value_or("");
    keys_.push_back(key ? key_view(std::string_view(bytes_).substr(start)) : key_view());
  }
}

std::unique_ptr<key_source> key_pool::replay(int times) const {
  return std::make_unique<pool_replay>(*this, times);
}

}  // namespace keyway
