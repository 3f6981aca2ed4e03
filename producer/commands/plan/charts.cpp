#include "commands/plan/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/markup.hpp"
#include "base/text.hpp"

namespace keyway {
namespace {

// The plotting area lies within a view of 460 by 230.
constexpr double plot_left = 46;
constexpr double plot_width = 400;
constexpr double plot_bottom = 196;
constexpr double plot_height = 184;

// Returns 1, 2 or 5 times a power of ten, such that about `ticks` steps cover the span.
double tick_step(double span, double ticks) {
  const double power = std::pow(10, std::floor(std::log10(span / ticks)));
  for (const double step : {power, 2 * power, 5 * power}) {
    if (step * ticks >= span) return step;
  }
  return 10 * power;
}

std::string short_number(double value) {
  for (const auto& [size, letter] :
       {std::pair(1e15, "P"), {1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (value >= size) return fmt::format("{:.4g}{}", value / size, letter);
  }
  return fmt::format("{:.4g}", value);
}

class canvas {
 public:
  canvas(point low, point high, double least_step)
      : low_(low),
        x_span_(std::max(1.0, high.x - low.x)),
        y_step_(std::max(least_step, tick_step(std::max(high.y, least_step), 5))),
        y_ticks_(std::max(1, static_cast<int>(std::ceil(high.y / y_step_)))) {}

  [[nodiscard]] double x(double value) const {
    return plot_left + (plot_width * (value - low_.x) / x_span_);
  }
  [[nodiscard]] double y(double value) const {
    return plot_bottom - (plot_height * value / (y_step_ * y_ticks_));
  }

  [[nodiscard]] std::string rule(double value, const char* kind) const {
    return fmt::format(R"(<path class="{}" d="M{} {:.1f}h{}"/>)", kind, plot_left, y(value),
                       plot_width);
  }

  [[nodiscard]] std::string axes(const std::function<std::string(double)>& y_label,
                                 const char* x_name) const {
    std::string svg;
    for (int tick = 0; tick <= y_ticks_; ++tick) {
      svg += rule(tick * y_step_, "grid") +
             element("text", y_label(tick * y_step_),
                     fmt::format(R"(x="{}" y="{:.1f}" text-anchor="end")", plot_left - 6,
                                 y(tick * y_step_) + 4));
    }
    const auto label = [&](const std::string& text, double across, double down) {
      return element(
          "text", text,
          fmt::format(R"(x="{:.1f}" y="{}" text-anchor="middle")", across, plot_bottom + down));
    };
    const auto step =
        static_cast<std::int64_t>(std::max(1.0, tick_step(x_span_, x_span_ <= 17 ? 17 : 8)));
    const auto first =
        static_cast<std::int64_t>(std::ceil(low_.x / static_cast<double>(step))) * step;
    for (std::int64_t tick = first; static_cast<double>(tick) <= low_.x + x_span_; tick += step) {
      svg += label(step < 10'000 ? std::to_string(tick) : short_number(static_cast<double>(tick)),
                   x(static_cast<double>(tick)), 15);
    }
    return svg + label(x_name, plot_left + (plot_width / 2), 31);
  }

 private:
  point low_;
  double x_span_;
  double y_step_;
  int y_ticks_;
};

std::string figure(const std::string& title, const std::string& svg, const std::string& legend) {
  return fmt::format(
             R"(<figure>{}<svg viewBox="0 0 460 230" role="img" aria-label="{}">{}</svg><p class="legend">{}</p></figure>)",
             element("figcaption", title), escaped(title), svg, legend) +
         '\n';
}

std::string legend_entry(const std::string& kind, const std::string& name) {
  return fmt::format(R"(<span><i class="{}"></i>{}</span>)", kind, escaped(name));
}

}  // namespace

std::string svg_of(const column_chart& chart) {
  constexpr std::size_t most_columns = 200;
  const std::size_t count = chart.values.size();
  const std::size_t merged = (count + most_columns - 1) / most_columns;
  const canvas area({-0.5, 0}, {static_cast<double>(count) - 0.5, chart.top}, 1);
  std::string svg = area.axes(short_number, "partition");
  for (std::size_t first = 0; first < count; first += merged) {
    const auto group = chart.values.subspan(first, std::min(merged, count - first));
    const std::size_t busiest =
        first + static_cast<std::size_t>(std::ranges::max_element(group) - group.begin());
    const double left = area.x(static_cast<double>(first) - 0.5);
    const double width = area.x(static_cast<double>(first + group.size()) - 0.5) - left;
    const double gap = count <= 64 ? 0.2 * width : 0;
    const std::uint64_t value = chart.values[busiest];
    const auto block = [&](const char* kind, std::uint64_t height) {
      return fmt::format(
          R"(<rect class="{}" x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"/>)", kind,
          left + (gap / 2), area.y(static_cast<double>(value)), width - gap,
          plot_bottom - area.y(static_cast<double>(height)));
    };
    svg += "<g>" + element("title", fmt::format("partition {}: {}", busiest, grouped(value))) +
           block("s0", value) + (chart.marked.empty() ? "" : block("s1", chart.marked[busiest])) +
           "</g>";
  }
  std::string legend;
  if (!chart.mean_label.empty()) {
    svg += area.rule(static_cast<double>(std::reduce(chart.values.begin(), chart.values.end())) /
                         static_cast<double>(count),
                     "reference");
    legend = legend_entry("reference", chart.mean_label);
  }
  if (!chart.marked.empty())
    legend += legend_entry("s0", "stays, or has no key") + legend_entry("s1", chart.marked_label);
  if (merged > 1)
    legend += element(
        "span", fmt::format("each column is the busiest of {}", counted(merged, "partition")));
  return figure(chart.title, svg, legend);
}

std::string svg_of(const curve_chart& chart) {
  point low{.x = HUGE_VAL, .y = 0};
  point high{.x = 0, .y = 0};
  for (const curve& each : chart.curves) {
    for (const point at : each.points) {
      low.x = std::min(low.x, at.x);
      high = {.x = std::max(high.x, at.x), .y = std::max(high.y, at.y)};
    }
  }
  if (chart.ringed) high.y = std::max(high.y, chart.ringed->y);
  const canvas area(low, high, 1e-6);
  std::string svg =
      area.axes([](double share) { return fmt::format("{:.3g}%", 100 * share); }, "partitions");
  std::string legend;
  int series = 0;
  for (curve each : chart.curves) {
    const std::string kind = each.is_reference ? "reference" : fmt::format("s{}", series++ % 4);
    std::ranges::sort(each.points, {}, &point::x);
    std::string points;
    for (const point at : each.points)
      points += fmt::format("{:.1f},{:.1f} ", area.x(at.x), area.y(at.y));
    svg += fmt::format(R"(<polyline class="{}" points="{}"/>)", kind, points);
    legend += legend_entry(kind, each.name);
  }
  if (const auto& ringed = chart.ringed) {
    svg += fmt::format(R"(<circle class="ring" cx="{:.1f}" cy="{:.1f}" r="5"/>)", area.x(ringed->x),
                       area.y(ringed->y));
    legend += legend_entry("ring", chart.ring_label);
  }
  return figure(chart.title, svg, legend);
}

}  // namespace keyway
