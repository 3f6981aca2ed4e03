#include "cli/sample_flags.hpp"

#include "cli/topic_flags.hpp"
#include "cli/values.hpp"

namespace keyway {

std::vector<argument> sample_flags::arguments() {
  return {single("--sample", "N", sample_,
                 "With -b: read the newest N records (default 1,000,000, and at most about 1 GiB)"),
          single("--since", "TIME", since_,
                 "With -b: read all records since an age such as 15m, or a time such as "
                 "2026-12-25T10:00Z"),
          toggle("--all", reads_all_, "With -b: read the whole topic")};
}

sample_choice sample_flags::choice() const {
  if ((since_ ? 1 : 0) + (sample_ ? 1 : 0) + (reads_all_ ? 1 : 0) > 1)
    throw std::invalid_argument("give only one of --sample, --since and --all");
  sample_choice sample;
  if (since_) sample.since = parse_time("--since", *since_);
  if (since_ || reads_all_) sample.most_offsets.reset();
  if (sample_)
    sample.most_offsets = static_cast<std::uint64_t>(parse_real("--sample", *sample_, 1, 1e15));
  return sample;
}

}  // namespace keyway
