#include "kafka/client/group_admin.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "base/interrupt.hpp"

namespace keyway {

bool topic_group::reads_topic() const {
  return declares_topic || (members && !members->owners.empty()) ||
         std::ranges::any_of(commits, [](std::int64_t offset) { return offset >= 0; });
}

void group_admin::describe_all(std::vector<topic_group>& listed,
                               std::map<std::string, topic_group>& described) {
  constexpr std::size_t most_threads = 16;
  constexpr std::size_t groups_per_thread = 8;
  const std::size_t threads = std::min(most_threads, 1 + (listed.size() / groups_per_thread));
  while (sources_.size() < threads) sources_.push_back(make_source_());
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto work = [&](group_source* source) {
    for (std::size_t at = next++; at < listed.size(); at = next++) {
      throw_if_interrupted();
      topic_group& group = listed[at];
      group.commits.assign(count_.unsigned_value(), -1);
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

int group_admin::listings_needed(const std::set<std::string>& listed_names) const {
  if (!last_readers_) return 20;
  return std::ranges::includes(listed_names, *last_readers_) ? 1 : 50;
}

group_survey group_admin::survey(const std::optional<std::set<std::string>>& only) {
  using namespace std::chrono_literals;
  if (sources_.empty()) sources_.push_back(make_source_());
  group_survey survey;
  std::map<std::string, topic_group> described;
  int listings = 0;
  for (auto deadline = std::chrono::steady_clock::now() + 30s; !only || !only->empty();) {
    const std::size_t described_before = described.size();
    try {
      // A group whose coordinator has moved is found again by the next listing.
      group_listing listing = sources_.front()->list();
      std::vector<topic_group>& listed = listing.groups;
      for (const topic_group& group : listed) survey.all_names.insert(group.name);
      std::erase_if(listed, [&](const topic_group& group) {
        return described.contains(group.name) || (only && !only->contains(group.name));
      });
      describe_all(listed, described);
      if (listing.is_known_whole || ++listings >= listings_needed(survey.all_names)) break;
      deadline = std::chrono::steady_clock::now() + 30s;
    } catch (const std::runtime_error& failure) {
      throw_if_interrupted();
      const auto now = std::chrono::steady_clock::now();
      if (described.size() > described_before) deadline = now + 30s;
      if (now > deadline) {
        survey.gap = std::string("some consumer groups may be missing: ") + failure.what();
        break;
      }
    }
    std::this_thread::sleep_for(100ms);
  }
  last_readers_.emplace();
  for (auto& [name, group] : described) {
    if (!group.reads_topic()) {
      if (group.kind == group_kind::unknown) survey.unknown.push_back(name);
      continue;
    }
    last_readers_->insert(name);
    if (group.kind == group_kind::share) {
      survey.share_groups.push_back(name);
    } else {
      survey.readers.push_back(std::move(group));
    }
  }
  return survey;
}

}  // namespace keyway
