// Drives the growth protocol through kills, overlapping runs and clock jumps on a model cluster.
#include <gtest/gtest.h>

#include <deque>

#include "producer/kafka/growth/model_cluster.hpp"

namespace keyway::test {
namespace {

using namespace std::chrono_literals;

class simulation {
 public:
  explicit simulation(std::uint64_t seed) : cluster(seed), seed_(seed) {
    goal.state = {.from = old_count, .to = new_count};
    goal.partitioner = "murmur2";
    goal.waits = {.metadata_refresh = 10s, .clock_skew = 2s, .delivery_timeout = 5s};
    if (!cluster.one_in(4)) goal.hold_until = start_time + cluster.between(20'000, 120'000);
  }

  model_run& add_run(growth_decision decide) {
    return runs_.emplace_back(cluster, std::move(decide));
  }
  model_run& add_growth(const growth_terms& terms, bool is_forced = false) {
    return add_run(std::bind_front(next_to_grow, terms, is_forced));
  }

  void start_within(std::int64_t most_delay, model_run& run) {
    if (cluster.one_in(3)) run.turns_left = cluster.between(1, 80);
    cluster.after(cluster.between(0, most_delay), [&run] { run.start(); });
  }

  // The clock of each run that has been added so far jumps, in either direction.
  void jump_clocks(std::int64_t most_error) {
    cluster.are_clocks_close = 2 * most_error <= goal.waits.clock_skew.count();
    for (model_run& run : runs_) {
      for (int jump = 0; jump < 8; ++jump) {
        const std::int64_t error = cluster.one_in(3) ? 0 : cluster.between(-most_error, most_error);
        cluster.after(cluster.between(0, 90'000), [&run, error] { run.clock_error = error; });
      }
    }
  }

  // Calls `event` once the growth is seen in `phase`, if that happens in the first three minutes.
  void once_in(growth_phase phase, const std::function<void()>& event) {
    if (cluster.is_in(phase)) return event();
    if (cluster.time < start_time + 180'000)
      cluster.after(500, [=, this] { once_in(phase, event); });
  }

  void kill_all() {
    for (model_run& run : runs_) run.turns_left = 0;
  }

  // Lets the first run have its way, and then recovers as the runbook says.
  void play(model_run& first) {
    first.run();
    cluster.advance(cluster.between(0, 60'000));
    ending_ = cluster.growths.empty() ? "none" : cluster.growths.back().state.phase_name();
    kill_all();
    cluster.has_stalls = false;
    for (int tries = 0; tries < 4 && !has_ended(); ++tries) rerun();
    cluster.require(has_ended(), "a rerun finishes the growth");
    cluster.advance(60'000);
    for (const std::string& promise : cluster.broken)
      ADD_FAILURE() << "seed " << seed_ << " breaks: " << promise
                    << "\nlast error: " << runs_.back().error;
  }

  // This is the phase before the recovery.
  [[nodiscard]] const std::string& ending() const { return ending_; }

  model_cluster cluster;
  growth_terms goal;

 private:
  [[nodiscard]] bool has_ended() const {
    return cluster.is_in(growth_phase::sealed) || cluster.is_in(growth_phase::released);
  }

  void rerun() {
    cluster.advance(5000);
    if (cluster.is_under_way()) goal.hold_until = cluster.growths.back().hold_until;
    if (cluster.count > old_count) goal.state.to = cluster.count;
    if (goal.hold_until && cluster.count == old_count && cluster.time + 60'000 > goal.hold_until) {
      cluster.advance(60'000);
      if (cluster.count == old_count) goal.hold_until = cluster.time + 180'000;
    }
    if (goal.is_external) {
      cluster.after(100'000, [this] {
        if (cluster.is_in(growth_phase::adding)) cluster.add_partitions(new_count);
      });
    }
    model_run& run = add_growth(goal);
    run.run();
    if (run.error.ends_with("end this growth with --abort")) add_run(next_to_abort).run();
  }

  std::uint64_t seed_;
  std::deque<model_run> runs_;
  std::string ending_;
};

// Returns how often each ending came about, so that a test can check what its seeds reached.
std::map<std::string, int> simulate(std::uint64_t seeds, void (*scenario)(simulation&)) {
  std::map<std::string, int> endings;
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    simulation world(seed);
    scenario(world);
    ++endings[world.ending()];
  }
  return endings;
}

constexpr std::uint64_t usual_seeds = 100;

TEST(GrowthSimulation, ARerunFinishesAfterAKillAtEveryPoint) {
  std::set<std::string> endings;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    for (std::int64_t turns = 0; !HasFailure(); ++turns) {
      simulation world(seed);
      model_run& first = world.add_growth(world.goal);
      first.turns_left = turns;
      world.play(first);
      endings.insert(world.ending());
      if (first.error != "killed") break;
    }
  }
  EXPECT_EQ(endings, (std::set<std::string>{"none", "pending", "adding", "added", "sealed"}));
}

TEST(GrowthSimulation, OverlappingRunsMakeOneGrowth) {
  auto endings = simulate(usual_seeds, [](simulation& world) {
    for (int rival = 0; rival < 2; ++rival)
      world.start_within(30'000, world.add_growth(world.goal));
    model_run& first = world.add_growth(world.goal);
    world.jump_clocks(1000);
    world.play(first);
  });
  EXPECT_GT(endings["sealed"], 50);
}

TEST(GrowthSimulation, AnotherRunChangesTheWaitsOrTheChangeover) {
  auto endings = simulate(usual_seeds, [](simulation& world) {
    growth_terms changed = world.goal;
    if (changed.drains() || world.cluster.one_in(2)) {
      changed.waits.delivery_timeout = 40s;
    } else {
      *changed.hold_until += 60'000;
    }
    world.start_within(120'000, world.add_growth(changed, true));
    world.play(world.add_growth(world.goal));
  });
  EXPECT_GT(endings["sealed"], 50);
}

void race_an_abort(simulation& world, std::int64_t most_clock_error) {
  world.start_within(20'000, world.add_growth(world.goal));
  for (const std::int64_t most_delay : {3000, 30'000})
    world.start_within(most_delay, world.add_run(next_to_abort));
  model_run& first = world.add_growth(world.goal);
  if (world.cluster.one_in(2)) first.turns_left = world.cluster.between(20, 45);
  world.jump_clocks(most_clock_error);
  world.play(first);
}

TEST(GrowthSimulation, AnAbortRacesTheGrowth) {
  auto endings = simulate(2 * usual_seeds, [](simulation& world) { race_an_abort(world, 1000); });
  EXPECT_GT(endings["aborted"], 20);
  EXPECT_GT(endings["sealed"], 20);
}

TEST(GrowthSimulation, AnAbortIsSafeThoughClocksJumpByMinutes) {
  auto endings =
      simulate(2 * usual_seeds, [](simulation& world) { race_an_abort(world, 120'000); });
  EXPECT_GT(endings["aborted"], 20);
  EXPECT_GT(endings["sealed"], 20);
}

TEST(GrowthSimulation, AReleaseRacesTheGrowth) {
  auto endings = simulate(usual_seeds, [](simulation& world) {
    world.start_within(60'000, world.add_run(next_to_release));
    world.play(world.add_growth(world.goal));
  });
  EXPECT_GT(endings["released"], 20);
  EXPECT_GT(endings["sealed"], 5);
}

TEST(GrowthSimulation, AnotherToolAddsAnyCountAtAnyTime) {
  auto endings = simulate(usual_seeds, [](simulation& world) {
    model_cluster& cluster = world.cluster;
    world.goal.is_external = true;
    world.once_in(growth_phase::adding, [&] {
      const auto count = static_cast<std::int32_t>(cluster.between(new_count - 1, new_count + 1));
      cluster.after(cluster.between(0, 150'000), [&, count] { cluster.add_partitions(count); });
    });
    model_run& first = world.add_growth(world.goal);
    first.turns_left = 400;
    world.jump_clocks(1000);
    world.play(first);
  });
  EXPECT_GT(endings["sealed"], 10);
  EXPECT_GT(endings["adding"], 10);
}

TEST(GrowthSimulation, ARecreatedTopicIsNotSealed) {
  auto endings = simulate(usual_seeds, [](simulation& world) {
    model_cluster& cluster = world.cluster;
    if (cluster.one_in(2)) cluster.topic_id.reset();
    world.once_in(growth_phase::added, [&] {
      if (cluster.requests_in_flight > 0) return;
      // A running `grow` stops as soon as its connection sees the topic replaced.
      world.kill_all();
      cluster.count = old_count;
      if (cluster.topic_id) cluster.topic_id = "second";
    });
    world.play(world.add_growth(world.goal));
  });
  EXPECT_GT(endings["added"], 20);
}

// A run seldom starts between a seal and the end of the brokers' lag, so this test prolongs the
// lag.
TEST(GrowthSimulation, ALaggingBrokerDoesNotRestartASealedGrowth) {
  auto endings = simulate(usual_seeds, [](simulation& world) {
    world.goal.hold_until.reset();
    model_run& late = world.add_growth(world.goal);
    world.once_in(growth_phase::sealed, [&] {
      world.cluster.added_at = world.cluster.time + 5000;
      late.start();
    });
    world.play(world.add_growth(world.goal));
  });
  EXPECT_GT(endings["sealed"], 50);
}

}  // namespace
}  // namespace keyway::test
