#include "commands/bench/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string noise_text(noisy_figure figure) {
  return figure.noise > 1 ? "unsteady" : fmt::format("±{:.0f}%", std::ceil(100 * figure.noise));
}

// Returns the numbers, from 1, of the other rows whose figures this one cannot be told from.
std::vector<std::size_t> rows_like(const partitioner_cost& cost,
                                   std::span<const partitioner_cost> costs,
                                   noisy_figure partitioner_cost::* figure) {
  std::vector<std::size_t> rows;
  for (std::size_t at = 0; at < costs.size(); ++at) {
    if (&costs[at] != &cost && (cost.*figure).is_within_noise_of(costs[at].*figure))
      rows.push_back(at + 1);
  }
  return rows;
}

std::string rows_text(const std::vector<std::size_t>& rows) {
  if (rows.empty()) return "-";
  return fmt::format("row{} {}", rows.size() > 1 ? "s" : "", fmt::join(rows, ","));
}

}  // namespace

std::string bench_text(const bench_report& report) {
  table alone("rlrrrrl" + std::string(report.threads.size() - 1, 'r'));
  table producing("rlrrrl");
  std::vector<std::string> heading{"row",   "partitioner", "ns/key", "range",
                                   "speed", "noise",       "same as"};
  for (const unsigned threads : std::span(report.threads).subspan(1))
    heading.push_back(fmt::format("{} threads", threads));
  alone.add(heading);
  producing.add({"row", "partitioner", "records/s", "partitioning", "noise", "same as"});
  for (const partitioner_cost& cost : report.costs) {
    const std::string number = std::to_string(1 + (&cost - report.costs.data()));
    std::vector<std::string> row{
        number,
        shown_spec(cost.spec),
        fmt::format("{:.1f}", cost.nanoseconds),
        fmt::format("{:.1f}-{:.1f}", cost.least_nanoseconds, cost.most_nanoseconds),
        fmt::format("{:.2f}x", cost.speed.value),
        number == "1" ? "-" : noise_text(cost.speed),
        rows_text(rows_like(cost, report.costs, &partitioner_cost::speed))};
    for (std::size_t step = 1; step < report.threads.size(); ++step) {
      const noisy_figure gain{.value = cost.keys_per_second[step] / cost.keys_per_second.front(),
                              .noise = cost.thread_noise[step]};
      row.push_back(fmt::format("{:.1f}x {}", gain.value, noise_text(gain)));
    }
    alone.add(row);
    producing.add(
        {number, shown_spec(cost.spec),
         grouped(static_cast<std::uint64_t>(std::llround(cost.records_per_second.value))),
         percent(cost.share_of_producer()), noise_text(cost.records_per_second),
         rows_text(rows_like(cost, report.costs, &partitioner_cost::records_per_second))});
  }
  return fmt::format(
      "{} with keys of {:.1f} bytes on average, on {}.\n\n{}"
      "range: the fastest and the slowest round\n"
      "speed: relative to the first row\n"
      "threads: the speed of that many threads that share a partitioner, relative to one thread\n"
      "noise and ±: how far the speed varied from round to round; if it is large, run again on an "
      "idle machine\n"
      "same as: the difference from these rows is within the noise, so do not choose by it\n"
      "builtin: librdkafka's own partitioner (with no option, its default partitioner)\n\n{}{}"
      "partitioning: the share of the producer's time per record that the partitioner takes\n\n"
      "Unless that share is large, choose by how the keys are spread: run keyway plan.\n",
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
    object["results"].push_back(
        {{"partitioner", cost.spec},
         {"ns_per_key", cost.nanoseconds},
         {"least_ns_per_key", cost.least_nanoseconds},
         {"most_ns_per_key", cost.most_nanoseconds},
         {"keys_per_second", cost.keys_per_second},
         {"thread_noise", cost.thread_noise},
         {"speed", rounded(cost.speed.value)},
         {"speed_noise", rounded(cost.speed.noise)},
         {"within_noise_of_rows", rows_like(cost, report.costs, &partitioner_cost::speed)},
         {"records_per_second", rounded(cost.records_per_second.value)},
         {"records_per_second_noise", rounded(cost.records_per_second.noise)},
         {"share_of_producer", cost.share_of_producer()}});
  }
  return dump(object);
}

}  // namespace keyway
