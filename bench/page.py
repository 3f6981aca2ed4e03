"""Writes results into docs/performance.md, between the marks that bear their names."""

import html
import math
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from common import BUILD, Comparison, table

PAGE = BUILD.parent / "docs" / "performance.md"
CHART = PAGE.with_suffix(".svg")


def write_section(name: str, text: str) -> None:
    before, start, rest = PAGE.read_text().partition(f"<!-- {name} -->\n")
    _, end, after = rest.partition(f"<!-- /{name} -->\n")
    if not end:
        raise SystemExit(f"{PAGE} lacks the marks for {name}")
    PAGE.write_text(before + start + text + end + after)


def machine() -> str:
    def first_match(pattern: str, *command: str) -> str:
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return str(re.findall(pattern, done.stdout)[0])

    processor = dict(re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M))
    version = r"\d+\.\d+\.\d+"
    kafka = next((BUILD / "tools" / "kafka" / "libs").glob("kafka-clients-*")).stem
    gcc = first_match(version, "g++", "--version")
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor['model name']} at "
        f"{float(processor['cpu MHz']) / 1000:.1f} GHz, GCC {gcc}, "
        f"librdkafka {first_match(version, 'pkg-config', '--modversion', 'rdkafka')}, "
        f"Java {first_match(version, 'java', '-version')}, Kafka {kafka.rpartition('-')[2]}, "
        f"kcat {first_match(version, 'kcat', '-V')}.\n"
    )


def summary_table(comparisons: Sequence[Comparison]) -> str:
    def row(comparison: Comparison) -> list[str]:
        least, most = min(comparison.ratios), max(comparison.ratios)
        speed = f"{least:.2f}×" if len(comparison.ratios) == 1 else f"{least:.2f}–{most:.2f}×"
        return [comparison.work, comparison.peer, speed]

    return table(["keyway", "compared with", "times as fast"], map(row, comparisons))


def chart(comparisons: Sequence[Comparison]) -> str:
    """Draws a line from each comparison's worst case to its best, on a logarithmic scale."""
    top, step, height, colour = 46, 24, 74 + 24 * len(comparisons), "#0072b2"

    def x(ratio: float) -> float:
        return round(520 + 62 * math.log2(min(max(ratio, 0.25), 17)), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 790 {height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="10" y="20" font-weight="bold">How many times as fast keyway is. '
        "A line spans all the cases, and a dot marks their median.</text>",
    ]
    for ratio in (0.25, 0.5, 1, 2, 4, 8, 16):
        shade = "#888" if ratio == 1 else "#ddd"
        parts.append(f'<path d="M{x(ratio)} 32V{height - 32}" stroke="{shade}"/>')
        parts.append(f'<text x="{x(ratio)}" y="{height - 16}" text-anchor="middle">{ratio}×</text>')
    for at, comparison in enumerate(comparisons):
        y, ratios = top + step * at, comparison.ratios
        label = html.escape(f"{comparison.work} / {comparison.peer}".replace("`", ""))
        parts += [
            f'<text x="380" y="{y + 4}" text-anchor="end">{label}</text>',
            f'<path d="M{x(min(ratios))} {y}H{x(max(ratios))}" stroke="{colour}" '
            'stroke-width="5" stroke-opacity=".5"/>',
            f'<circle cx="{x(median(ratios))}" cy="{y}" r="5" fill="{colour}"/>',
        ]
    return "\n".join([*parts, "</svg>\n"])


def write_summary(comparisons: Sequence[Comparison]) -> str:
    text = f"{summary_table(comparisons)}\nMeasured on {machine()}"
    write_section("summary", text)
    CHART.write_text(chart(comparisons))
    return text
