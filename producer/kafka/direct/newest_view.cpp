#include "kafka/direct/newest_view.hpp"

#include <algorithm>

namespace keyway {
namespace {

bool is_ahead_somewhere(const topic_description& one, const topic_description& other) {
  if (one.count > other.count) return true;
  for (std::size_t at = 0; at < std::min(one.epochs.size(), other.epochs.size()); ++at) {
    if (other.epochs[at] >= 0 && one.epochs[at] > other.epochs[at]) return true;
  }
  return false;
}

// The result is positive if `one` is newer, negative if `other` is newer, and otherwise zero.
int order_by_epochs(const topic_description& one, const topic_description& other) {
  return static_cast<int>(is_ahead_somewhere(one, other)) -
         static_cast<int>(is_ahead_somewhere(other, one));
}

int order_by_lists(const broker_view& one, const broker_view& other) {
  if (one.source < 0 || other.source < 0) return 0;
  return static_cast<int>(other.brokers.contains(one.source)) -
         static_cast<int>(one.brokers.contains(other.source));
}

bool has_topic_id(const broker_view& view) { return view.topic && view.topic->id; }

bool views_agree(const broker_view& one, const broker_view& other) {
  if (!one.topic || !other.topic) return !one.topic && !other.topic;
  const bool both_have_ids = one.topic->id && other.topic->id;
  return (!both_have_ids || one.topic->id == other.topic->id) &&
         one.topic->leaders == other.topic->leaders;
}

}  // namespace

bool outdates(const broker_view& one, const broker_view& other) {
  const int by_lists = order_by_lists(one, other);
  if (!one.topic || !other.topic || one.topic->id != other.topic->id) return by_lists > 0;
  const int by_epochs = order_by_epochs(*one.topic, *other.topic);
  // With no id, lower epochs may be those of a recreated topic.
  if (!one.topic->id && by_lists != 0) return by_lists > 0;
  return (by_epochs != 0 ? by_epochs : by_lists) > 0;
}

const broker_view* newest_view(std::span<const broker_view> views) {
  const broker_view* newest = nullptr;
  for (const broker_view& view : views) {
    if (std::ranges::any_of(views, [&](const broker_view& each) { return outdates(each, view); }))
      continue;
    if (newest != nullptr && !views_agree(*newest, view)) return nullptr;
    // When two views agree, the view with a topic id is preferred. Older brokers report no id.
    if (newest == nullptr || (has_topic_id(view) && !has_topic_id(*newest))) newest = &view;
  }
  return newest;
}

}  // namespace keyway
