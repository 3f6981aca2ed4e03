// Holds the style sheet of the HTML reports.
#pragma once

namespace keyway {

// The series' colours stay apart for colour-blind readers, and in grey print.
inline constexpr const char* page_style = R"css(
:root { color-scheme: light dark; --page: #fff; --ink: #1b222b; --faint: #56616e; --line: #d9dee4;
  --panel: #f3f5f8; --s0: #2a66a8; --s1: #e08a1e; --s2: #1d8a6b; --s3: #a8508f; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #14181d; --ink: #e4e8ed; --faint: #a2adba; --line: #343c46; --panel: #1e242c;
    --s0: #5b9bdc; --s1: #f2ab4e; --s2: #4cc3a0; --s3: #d58cc2; } }
body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  max-width: 62rem; margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: break-word;
  print-color-adjust: exact; -webkit-print-color-adjust: exact; }
h1 { font-size: 1.45rem; margin: 0; }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
h3 { font-size: 1rem; margin: 1rem 0 .3rem; }
h2, h3 { break-after: avoid; }
p { margin: .4rem 0; }
.lines { white-space: pre-line; }
.faint, .legend, th { color: var(--faint); }
.finding { background: var(--panel); border-left: 4px solid var(--s0); padding: .7rem 1rem; margin: 1rem 0; }
.finding.trouble { border-color: var(--s1); }
.finding h2 { margin: 0; }
header.finding { border-left-width: 8px; }
header.finding h2 { font-size: 1.3rem; }
.finding pre { background: var(--page); }
section.finding:not(.trouble) { background: none; border-color: var(--line); }
section.finding h2 { font-size: 1rem; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); gap: .5rem 1.5rem; }
.pair > * { min-width: 0; }
figure { margin: 0; max-width: 36rem; }
figure, tr, pre, .finding { break-inside: avoid; }
figcaption { font-weight: 600; }
svg { display: block; width: 100%; }
svg text { fill: var(--faint); font-size: 11px; }
.s0 { color: var(--s0); } .s1 { color: var(--s1); } .s2 { color: var(--s2); } .s3 { color: var(--s3); }
rect { fill: currentColor; shape-rendering: crispEdges; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.grid { stroke: var(--line); }
svg .reference { stroke: var(--ink); stroke-width: 1; stroke-dasharray: 4 3; }
.ring { fill: none; stroke: var(--ink); stroke-width: 2; }
.legend { font-size: .85rem; margin: 0; display: flex; flex-wrap: wrap; gap: 0 1rem; }
.legend i { display: inline-block; width: .75em; height: .75em; margin-right: .35em; background: currentColor; }
.legend i.reference { width: 1.3em; height: .3em; background: none; border-top: 1px dashed var(--ink); }
.legend i.ring { width: .5em; height: .5em; background: none; border: 2px solid var(--ink); border-radius: 50%; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; border-bottom: 1px solid var(--line); text-align: left; white-space: pre-wrap; }
.number { text-align: right; }
td.number, .flag { white-space: nowrap; }
pre { background: var(--panel); padding: .6rem .8rem; margin: .3rem 0; font-size: .85rem;
  white-space: pre-wrap; overflow-wrap: anywhere; }
@media print { body { margin: 0; font-size: 11px; } table { font-size: 10px; } th, td { padding: .1rem .4rem; }
  .scrolls { overflow: visible; } }
)css";

}  // namespace keyway
