#include "placement/key_census.hpp"

#include <algorithm>

namespace keyway {

void key_census::keep(const counted_key& key) {
  if (heaviest_.size() == profiled_keys) {
    std::ranges::pop_heap(heaviest_, is_heavier);
    heaviest_.pop_back();
  }
  heaviest_.push_back(key);
  std::ranges::push_heap(heaviest_, is_heavier);
}

void key_census::add(std::span<const counted_key> keys) {
  // With no call in this loop, the sum stays in a register.
  long double squares = 0;
  for (const counted_key& key : keys) {
    distinct_keys_ += key.stands_for;
    squares += square_of(key);
  }
  squares_ += squares;
  for (const counted_key& key : keys) offer(key);
}

void key_census::add(const key_census& other) {
  distinct_keys_ += other.distinct_keys_;
  squares_ += other.squares_;
  for (const counted_key& key : other.heaviest_) offer(key);
}

void key_census::describe(stream_summary& stream) const {
  std::vector<counted_key> falling = heaviest_;
  std::ranges::sort(falling, is_heavier);
  long double rest = squares_;
  for (const counted_key& each : falling) {
    if (stream.hottest.size() < named_keys)
      stream.hottest.push_back({std::string(each.key.text()), each.size});
    stream.profile.heaviest.push_back(each.size.load);
    rest -= square_of(each);
  }
  stream.profile.squares_of_the_rest = std::max(0.0, static_cast<double>(rest));
  stream.distinct_keys = distinct_keys_;
}

}  // namespace keyway
