// Stores the input so that it can be replayed, even if it came from a pipe.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>

#include "base/progress.hpp"
#include "keys/key_source.hpp"
#include "placement/key_index.hpp"

namespace keyway {

// Distinct keys stay in memory. Their order goes to an unlinked file in TMPDIR, at 8 bytes a row.
class key_spool {
 public:
  // Reads the whole source, so that bad input is found before a cluster is touched.
  key_spool(key_source& source, const progress_handler& on_progress);

  [[nodiscard]] const key_index& keys() const noexcept { return keys_; }
  [[nodiscard]] const stream_summary& summary() const noexcept { return summary_; }

  // Calls `visit` for each record, in order.
  void replay(const std::function<void(key_id)>& visit) const;

 private:
  struct run {
    key_id key;
    std::uint32_t records;
  };

  key_index keys_;
  stream_summary summary_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace keyway
