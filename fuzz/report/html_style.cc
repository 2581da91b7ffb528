#include "fuzz/report/html_parts.h"

namespace lanefuzz {

const std::string_view kStyleSheet = R"(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --rule: #dde1e7; --ink: #1b2029; --dim: #5a6473;
  --bad: #c4262e; --warn: #935c00; --good: #17734a; --accent: #2b5fd0; --filled: #a5d3bb;
  --cell: #ced4dd; --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #181c23; --well: #20262f; --rule: #2e3541; --ink: #e4e8ee;
    --dim: #99a3b2; --bad: #ff7b7b; --warn: #eab64f; --good: #5fd19b; --accent: #7ea8ff;
    --filled: #2f6a4f; --cell: #3d4655;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 76rem; margin: 0 auto; padding: 2rem clamp(.75rem, 3vw, 2rem) 4rem;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 2.2rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 2.5rem 0 .5rem; font-size: 1.25rem; }
p, dl, dd, figure, pre { margin: 0; }
code, pre, tbody th { font: 13px/1.5 var(--mono); }
pre { padding: .5rem .75rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
summary { cursor: pointer; }
.bad { color: var(--bad); }
.warn { color: var(--warn); }
.good { color: var(--good); }
.note, .id, dt, figcaption, small, .axis, thead { color: var(--dim); }
.brand { color: var(--accent); font-weight: 600; letter-spacing: .04em; }

.figures, .charts { display: grid; gap: .75rem; margin-top: 1rem; }
.figures { grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); }
.charts { grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); }
.figures div, .chart, .card {
  border: 1px solid var(--rule); border-radius: 8px; background: var(--card);
}
.figures div, .chart, .card > summary, p.card { padding: .7rem 1rem; }
.figures div { display: flex; flex-direction: column-reverse; }
.figures dd { font-size: 1.35rem; font-weight: 600; }

.chart figcaption, .axis { display: flex; justify-content: space-between; }
.chart b { color: var(--ink); }
.chart svg { display: block; width: 100%; height: 7rem; margin-top: .5rem; overflow: visible; }
.chart polygon { fill: var(--accent); opacity: .13; }
.chart polyline {
  fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke;
}
.axis { border-top: 1px solid var(--rule); font-size: 12px; }

.card { margin-top: .75rem; }
#findings .card { border-left: 4px solid var(--tone); }
.new { --tone: var(--bad); }
.flaky, .unsorted, .stale { --tone: var(--warn); }
.known { --tone: var(--dim); }
.fixed { --tone: var(--good); }
.badge {
  margin-right: .3rem; padding: .15rem .5rem; border-radius: 1rem; background: var(--tone);
  color: var(--card); font-size: 11px; font-weight: 700; text-transform: uppercase;
}
.id { float: right; font: 12px/2 var(--mono); }
.what, .gaps { display: block; margin-top: .25rem; }
.body { display: grid; grid-template-columns: minmax(0, 1fr); gap: .9rem; padding: 0 1rem 1rem; }
.body dl { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: .4rem 1rem; }
.body dt { text-align: right; }
dd code { display: inline-block; margin-right: .5rem; }
.when { font-weight: 700; }
.repro { user-select: all; }
.output svg { display: block; max-width: 100%; margin: .35rem 0; overflow: visible; }
.output figcaption { font-size: 13px; }
.right { fill: var(--cell); }
.wrong { fill: var(--bad); }
.unknown { fill: none; stroke: var(--cell); }

.legend span { display: inline-block; margin-right: 1rem; }
.gaps { font-size: 13px; }
.chip {
  display: inline-block; margin: .1rem 0; padding: 0 .5rem; border-radius: 4px;
  background: var(--well);
}
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; overflow-wrap: normal; }
th { padding: 0; font-weight: 400; text-align: left; }
tbody th { padding-right: .75rem; background: var(--card); white-space: nowrap; }
tbody tr:hover > * { background: var(--well); }
.features td { padding: 0 1px; text-align: center; }
.features thead th { vertical-align: bottom; font-size: 11px; line-height: 14px; }
.features thead th.bad { font-weight: 700; }
.features thead span { display: block; padding-top: .3rem; writing-mode: vertical-rl; rotate: 180deg; }
.counts { width: 100%; }
.counts tr > * { padding: .2rem .75rem .2rem 0; border-top: 1px solid var(--rule); }
.n { text-align: right; font-variant-numeric: tabular-nums; }
.remarks { min-width: 12rem; color: var(--dim); overflow-wrap: anywhere; }
.tile { display: inline-block; margin-right: .75rem; white-space: nowrap; }
.tile i { width: 8px; margin-right: 1px; }
i {
  display: inline-block; width: 12px; height: 12px; border-radius: 2px; vertical-align: -1px;
  font: 700 11px/12px sans-serif; text-align: center; print-color-adjust: exact;
}
i.yes { background: var(--filled); }
i.gap { background: var(--bad); color: var(--card); vertical-align: 1px; }
i.gap::before { content: "×"; }
i.out { background: radial-gradient(circle, var(--dim) 1px, transparent 2px); }

@media (min-width: 641px) { tbody th { position: sticky; left: 0; } }
@media (max-width: 640px) {
  .body dl { display: block; }
  .body dt { margin-top: .5rem; text-align: left; }
  .id { float: none; }
}
)";

}  // namespace lanefuzz
