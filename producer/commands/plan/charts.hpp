// Draws a plan's charts as inline SVG. The page's style sheet colours them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace keyway {

struct column_chart {
  std::string title;
  std::span<const std::uint64_t> values;  // There is one for each partition.
  // This part of each column has the second colour. It may be empty.
  std::span<const std::uint64_t> marked;
  double top = 1;          // Charts that stand side by side share this top value.
  std::string mean_label;  // If this is empty, no line is drawn for the mean.
  std::string marked_label = "arrives from another partition";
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

// The curves show shares against partition counts.
struct curve_chart {
  std::string title;
  std::vector<curve> curves;
  std::optional<point> ringed;
  std::string ring_label = {};
};

[[nodiscard]] std::string svg_of(const curve_chart& chart);

}  // namespace keyway
