// Fails if a loaded library locks or allocates for a keyed record, after its topic's first. It is a
// program of its own, as it takes the place of those functions.
#include <dlfcn.h>
#include <pthread.h>

#include <cstdio>

#include "kafka/client/client.hpp"
#include "loader/search.hpp"

namespace {

constinit thread_local long allocations = 0;
constinit thread_local long locks = 0;

bool is_clean(const char* library) {
  keyway::client_config config;
  config.set("plugin.library.paths", keyway::find_library(library));
  const keyway::client producer(RD_KAFKA_PRODUCER, config);
  const std::array topics{producer.open_topic("a"), producer.open_topic("b")};
  const auto callback = producer.installed_partitioner();
  const auto place_keys = [&] {
    allocations = locks = 0;
    for (int key = 0; key < 1000; ++key) {
      for (const auto& topic : topics)
        callback(topic.get(), &key, sizeof key, 12, nullptr, nullptr);
    }
    return std::pair(allocations, locks);
  };
  const auto first = place_keys();
  const auto later = place_keys();
  std::printf("%s: %ld allocations and %ld locks at first, then %ld and %ld\n", library,
              first.first, first.second, later.first, later.second);
  return first.first > 0 && first.second > 0 && later == std::pair(0L, 0L);
}

}  // namespace

// NOLINTBEGIN(readability-*): these are glibc's names.
extern "C" void* real_malloc(std::size_t size) asm("__libc_malloc");

extern "C" [[gnu::visibility("default")]] void* malloc(std::size_t size) noexcept {
  ++allocations;
  return real_malloc(size);
}

extern "C" [[gnu::visibility("default")]] int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  static const auto lock =
      reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"));
  ++locks;
  return lock(mutex);
}
// NOLINTEND(readability-*)

int main() { return is_clean("murmur2") && is_clean("hash") ? 0 : 1; }
