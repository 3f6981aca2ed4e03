#include "kafka/client/group_finder.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "base/interrupt.hpp"

namespace keyway {

void group_finder::describe_all(std::vector<cluster_group>& listed,
                                std::map<std::string, cluster_group>& described) {
  constexpr std::size_t most_threads = 16;
  constexpr std::size_t groups_per_thread = 8;
  const std::size_t threads = std::min(most_threads, 1 + (listed.size() / groups_per_thread));
  while (sources_.size() < threads) sources_.push_back(make_source_());
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto work = [&](group_source* source) {
    for (std::size_t at = next++; at < listed.size(); at = next++) {
      throw_if_interrupted();
      cluster_group& group = listed[at];
      source->describe(group);
      const std::lock_guard lock(mutex);
      described.emplace(group.name, group);
    }
  };
  std::vector<std::future<void>> workers;
  workers.reserve(threads);
  for (std::size_t at = 0; at < threads; ++at)
    workers.push_back(std::async(std::launch::async, work, sources_[at].get()));
  for (std::future<void>& worker : workers) worker.get();
}

int group_finder::listings_needed(const std::set<std::string>& listed_names) const {
  if (!expected_) return 20;
  return std::ranges::includes(listed_names, *expected_) ? 1 : 50;
}

group_census group_finder::find(const std::optional<std::set<std::string>>& only) {
  using namespace std::chrono_literals;
  if (sources_.empty()) sources_.push_back(make_source_());
  group_census census;
  std::map<std::string, cluster_group>& described = census.groups;
  int listings = 0;
  for (auto deadline = std::chrono::steady_clock::now() + 30s; !only || !only->empty();) {
    const std::size_t described_before = described.size();
    try {
      // A group whose coordinator has moved is found again by the next listing.
      group_listing listing = sources_.front()->list();
      std::vector<cluster_group>& listed = listing.groups;
      for (const cluster_group& group : listed) census.all_names.insert(group.name);
      census.is_restricted = listing.is_restricted;
      std::erase_if(listed, [&](const cluster_group& group) {
        return described.contains(group.name) || (only && !only->contains(group.name));
      });
      describe_all(listed, described);
      if (listing.is_known_whole || ++listings >= listings_needed(census.all_names)) break;
      deadline = std::chrono::steady_clock::now() + 30s;
    } catch (const std::runtime_error& failure) {
      throw_if_interrupted();
      const auto now = std::chrono::steady_clock::now();
      if (described.size() > described_before) deadline = now + 30s;
      if (now > deadline) {
        census.gap = std::string("some consumer groups may be missing: ") + failure.what();
        break;
      }
    }
    std::this_thread::sleep_for(100ms);
  }
  return census;
}

}  // namespace keyway
