// Inline SVG, coloured by the page's style sheet.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace keyway {

struct column_chart {
  std::string title;
  std::span<const std::uint64_t> values;  // one for each partition
  std::span<const std::uint64_t> marked;  // the part of each in the second colour; may be empty
  double top = 1;                         // shared by charts that stand side by side
  std::string mean_label;                 // no line for the mean if empty
};

// Past 200 partitions, each column is the busiest of several, so that no peak is lost.
[[nodiscard]] std::string svg_of(const column_chart& chart);

struct point {
  double x;
  double y;
};

struct curve {
  std::string name;
  std::vector<point> points;
  bool is_reference = false;
};

// Shares against partition counts.
struct curve_chart {
  std::string title;
  std::vector<curve> curves;
  std::optional<point> ringed;
  std::string ring_label = {};
};

[[nodiscard]] std::string svg_of(const curve_chart& chart);

}  // namespace keyway
