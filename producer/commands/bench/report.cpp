#include "commands/bench/report.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace keyway {

std::string bench_text(const bench_report& report) {
  table alone("lrrr" + std::string(report.threads.size() - 1, 'r'));
  table producing("lrr");
  std::vector<std::string> heading{"partitioner", "ns/key", "range", "speed"};
  for (const unsigned threads : std::span(report.threads).subspan(1))
    heading.push_back(fmt::format("{} threads", threads));
  alone.add(heading);
  producing.add({"partitioner", "records/s", "partitioning"});
  for (const partitioner_cost& cost : report.costs) {
    std::vector<std::string> row{
        shown_spec(cost.spec), fmt::format("{:.1f}", cost.nanoseconds),
        fmt::format("{:.1f}-{:.1f}", cost.least_nanoseconds, cost.most_nanoseconds),
        fmt::format("{:.2f}x", report.costs.front().nanoseconds / cost.nanoseconds)};
    for (const double rate : std::span(cost.keys_per_second).subspan(1))
      row.push_back(fmt::format("{:.1f}x", rate / cost.keys_per_second.front()));
    alone.add(row);
    producing.add({shown_spec(cost.spec),
                   grouped(static_cast<std::uint64_t>(std::llround(cost.records_per_second))),
                   percent(cost.share_of_producer())});
  }
  return fmt::format(
      "{} with keys of {:.1f} bytes on average, on {}.\n\n{}"
      "speed: relative to the first row\n"
      "threads: the speed of that many threads that share a partitioner, relative to one thread\n"
      "builtin: librdkafka's own partitioner (with no option, its default partitioner)\n\n{}{}"
      "partitioning: the share of the producer's time per record that the partitioner takes\n",
      counted(report.records, "record"), report.mean_key_size,
      counted(report.count.unsigned_value(), "partition"), alone.text(),
      paragraph("Through a producer, on " + cluster_text(report.cluster) + ':'), producing.text());
}

std::string bench_json(const bench_report& report) {
  json object = cluster_fields(report.cluster);
  object.update({{"partitions", report.count.value()},
                 {"records", report.records},
                 {"mean_key_bytes", rounded(report.mean_key_size)},
                 {"threads", report.threads}});
  for (const partitioner_cost& cost : report.costs) {
    object["results"].push_back({{"partitioner", cost.spec},
                                 {"ns_per_key", cost.nanoseconds},
                                 {"least_ns_per_key", cost.least_nanoseconds},
                                 {"most_ns_per_key", cost.most_nanoseconds},
                                 {"keys_per_second", cost.keys_per_second},
                                 {"records_per_second", rounded(cost.records_per_second)},
                                 {"share_of_producer", cost.share_of_producer()}});
  }
  return dump(object);
}

}  // namespace keyway
