#include "kafka/direct/broker_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/interrupt.hpp"
#include "kafka/direct/newest_view.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

template <class Answer>
bool has_come(const std::future<Answer>& answer) {
  return answer.valid() && answer.wait_for(0s) == std::future_status::ready;
}

void pause_briefly(broker_line::clock::time_point since) {
  throw_if_interrupted();
  std::this_thread::sleep_for(
      std::clamp<std::chrono::nanoseconds>((broker_line::clock::now() - since) / 20, 100us, 10ms));
}

}  // namespace

// A survey is one round of asking for views. Each answer may name more brokers to ask.
class broker_panel::survey {
 public:
  explicit survey(broker_panel& panel) : panel_(&panel) {
    invite_from(panel.last_);
    const std::string bootstrap = panel.config_.get("bootstrap.servers").value_or("");
    for (const broker_address& address : a_few_of(addresses_in(bootstrap)))
      inquiries_.try_emplace(address);
  }

  broker_view run() {
    while (advance()) pause_briefly(started_);
    // An address that no broker advertises may be a fenced broker's, so its view is dropped. That
    // holds even if no other broker answers keyway's own links, because librdkafka may still
    // connect.
    if (!sources_.empty() || panel_->has_own_links())
      std::erase_if(views_, [](const broker_view& view) { return view.source < 0; });
    if (views_.empty()) throw fetch_failure(failure_);
    panel_->has_been_answered_ = true;
    const broker_view* newest = newest_view(views_);
    if (newest == nullptr) throw fetch_failure("the brokers disagree about the topic");
    broker_view current = *newest;
    for (const auto& [address, each] : inquiries_) {
      if (current.topic && !each.has_answered && is_listed(current, address))
        current.topic->unheard.push_back(each.broker);
    }
    return current;
  }

 private:
  struct inquiry {
    std::int32_t broker = -1;
    std::future<broker_view> answer;
    bool is_over = false;
    bool has_answered = false;
  };

  static bool is_listed(const broker_view& view, const broker_address& address) {
    return std::ranges::any_of(view.brokers,
                               [&](const auto& each) { return each.second == address; });
  }

  void invite_from(const broker_view& view) {
    std::vector<std::int32_t> listed;
    for (const auto& [broker, address] : view.brokers) {
      listed.push_back(broker);
      advertised_[address] = broker;
    }
    std::set<std::int32_t> invited;
    for (const std::int32_t broker : a_few_of(listed)) invited.insert(broker);
    // A librdkafka client has a thread for every broker, so there cannot be one for each replica.
    if (view.topic && panel_->has_own_links()) {
      for (const auto& replicas : view.topic->replicas)
        invited.insert(replicas.begin(), replicas.end());
    }
    for (const auto& [broker, address] : view.brokers) {
      if (invited.contains(broker) || inquiries_.contains(address))
        inquiries_[address].broker = broker;
    }
  }

  void collect(const broker_address& address, inquiry& each) {
    each.is_over = true;
    try {
      broker_view view = each.answer.get();
      invite_from(view);
      if (view.source < 0 && advertised_.contains(address)) view.source = advertised_[address];
      if (views_.empty()) first_took_ = broker_line::clock::now() - started_;
      if (view.source >= 0) sources_.insert(view.source);
      each.has_answered = true;
      views_.push_back(std::move(view));
    } catch (const fetch_failure& failure) {
      failure_ = failure.what();
    }
  }

  // Returns whether any answer is still worth waiting for.
  bool advance() {
    const std::size_t known = views_.size();
    for (auto& [address, each] : inquiries_) {
      if (each.is_over) continue;
      broker_line& line = panel_->line_to(address);
      if (!each.answer.valid() && !line.is_busy()) each.answer = line.ask_view(panel_->topic_);
      if (has_come(each.answer)) collect(address, each);
    }
    if (views_.size() > known) return true;
    const broker_view* newest = nullptr;
    return std::ranges::any_of(inquiries_, [&](const auto& each) {
      if (each.second.is_over) return false;
      const broker_line& line = panel_->line_to(each.first);
      if (!line.is_busy()) return true;
      const auto waited = broker_line::clock::now() - line.asked_at() - (2 * first_took_);
      if (views_.empty()) return waited < 10s;
      if (waited < 250ms) return true;
      // The controller soon takes a broker that hangs off the list.
      if (newest == nullptr) newest = newest_view(views_);
      if (newest != nullptr && !is_listed(*newest, each.first)) return false;
      return waited < (sources_.size() > 1 ? 2s : 5s);
    });
  }

  broker_panel* panel_;
  broker_line::clock::time_point started_ = broker_line::clock::now();
  broker_line::clock::duration first_took_{};
  std::map<broker_address, inquiry> inquiries_;
  std::map<broker_address, std::int32_t> advertised_;
  std::vector<broker_view> views_;
  std::set<std::int32_t> sources_;
  std::string failure_ = "no broker answers";
};

broker_panel::broker_panel(client_config config, std::optional<link_settings> settings,
                           std::string topic, broker_view first)
    : config_(std::move(config)),
      settings_(std::move(settings)),
      topic_(std::move(topic)),
      last_(std::move(first)) {}

broker_panel::~broker_panel() {
  for (auto& [address, line] : lines_) line.hang_up();
}

broker_line& broker_panel::line_to(const broker_address& address) {
  return lines_.try_emplace(address, address, config_, settings_ ? &*settings_ : nullptr)
      .first->second;
}

broker_view broker_panel::current_view() {
  broker_view view = survey(*this).run();
  // Without a topic id, an older-looking view from an unfenced broker means that the topic was
  // recreated.
  const bool may_be_recreated =
      view.topic && !view.topic->id && last_.brokers.contains(view.source);
  if (is_last_current_ && !may_be_recreated && outdates(last_, view))
    throw fetch_failure("every broker that answers has stale metadata");
  is_last_current_ = true;
  return last_ = std::move(view);
}

std::optional<std::vector<std::int64_t>> broker_panel::ask_leaders(
    const topic_description& layout, const std::vector<std::int32_t>& partitions,
    const leader_question& question) {
  std::map<broker_address, led_partitions> led;
  for (const std::int32_t partition : partitions) {
    const auto at = static_cast<std::size_t>(partition);
    const auto leader =
        layout.brokers.find(at < layout.leaders.size() ? layout.leaders[at] : std::int32_t{-1});
    if (leader == layout.brokers.end())
      throw fetch_failure(fmt::format("partition {} has no leader", partition));
    led[leader->second][partition] = layout.epochs.at(at);
  }
  std::map<broker_address, std::future<std::optional<offsets_by_partition>>> answers;
  offsets_by_partition offsets;
  for (const auto started = broker_line::clock::now(); !led.empty();) {
    for (auto each = led.begin(); each != led.end();) {
      broker_line& line = line_to(each->first);
      auto& answer = answers[each->first];
      if (!answer.valid() && !line.is_busy())
        answer =
            line.ask([question, own = each->second](auto& link) { return question(link, own); });
      if (!has_come(answer)) {
        ++each;
        continue;
      }
      std::optional<offsets_by_partition> part = answer.get();
      if (!part) return std::nullopt;
      offsets.merge(*part);
      each = led.erase(each);
    }
    if (led.empty()) break;
    if (broker_line::clock::now() - started > 5s)
      throw fetch_failure("broker " + led.begin()->first.text() + " does not answer");
    pause_briefly(started);
  }
  std::vector<std::int64_t> ordered(partitions.size());
  std::ranges::transform(partitions, ordered.begin(), [&](auto each) { return offsets.at(each); });
  return ordered;
}

std::vector<broker_address> addresses_in(std::string_view bootstrap) {
  std::vector<broker_address> addresses;
  while (!bootstrap.empty()) {
    std::string_view name = bootstrap.substr(0, bootstrap.find_first_of(", "));
    bootstrap.remove_prefix(std::min(name.size() + 1, bootstrap.size()));
    if (const std::size_t scheme = name.find("://"); scheme != std::string_view::npos)
      name.remove_prefix(scheme + 3);
    int port = 9092;
    const std::size_t colon = name.rfind(':');
    // The colons of an IPv6 address with no brackets start no port.
    if (colon != std::string_view::npos && (name.find(':') == colon || name[colon - 1] == ']')) {
      std::from_chars(name.data() + colon + 1, name.data() + name.size(), port);
      name = name.substr(0, colon);
    }
    if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
    if (!name.empty()) addresses.push_back({.host = std::string(name), .port = port});
  }
  return addresses;
}

}  // namespace keyway
