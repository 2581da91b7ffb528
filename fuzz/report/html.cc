#include "fuzz/report/html.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/report/html_parts.h"
#include "fuzz/report/wording.h"

namespace lanefuzz {
namespace {

std::string Grouped(uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string Duration(double seconds) {
  if (seconds < 120) return fmt::format("{:.1f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.1f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

struct Headline {
  const char* tone;
  std::string text;
};

Headline HeadlineOf(const Report& report) {
  if (report.CountNew() > 0) return {"bad", Counted(report.CountNew(), "new finding")};
  if (report.Totals().kernels == 0) return {"warn", "No kernel ran"};
  return {"good", "No new findings"};
}

std::string Circumstances(const Report& report) {
  std::vector<std::string> parts = {report.backend, report.library,
                                    report.package, report.suite,
                                    report.engine,  fmt::format("seed {}", report.seed)};
  if (report.unaided) parts.emplace_back("unaided: no seeds, no known bugs");
  if (report.interrupted) parts.emplace_back("interrupted");
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " · "));
}

Markup Figures(const Report& report) {
  const Report::Sums sums = report.Totals();
  const auto figure = [](std::string_view label, const std::string& value) {
    return Fill("<div><dt>{}</dt><dd>{}</dd></div>", label, value);
  };
  return Fill("<dl class=figures>{}{}{}{}{}{}</dl>", figure("cases", Grouped(report.cases)),
              figure("of fuzzing", Duration(report.seconds)),
              figure("kernels ran", fmt::format("{} of {}", sums.kernels, report.kernels.size())),
              figure("weak cases", fmt::format("{:.1f}%", Percent(sums.weak, sums.runs))),
              figure("known bugs", Grouped(report.CountKnown())),
              figure("never exercised", Grouped(sums.gaps)));
}

// The drawing stretches to any width, so its labels stand outside it.
Markup Chart(std::string_view title, const std::vector<Sample>& timeline,
             uint64_t Sample::* value) {
  double end = 0;
  uint64_t top = 0;
  for (const Sample& sample : timeline) {
    end = std::max(end, sample.seconds);
    top = std::max(top, sample.*value);
  }
  Markup points;
  for (const Sample& sample : timeline) {
    points += Fill(" {:.2f},{:.2f}", end > 0 ? 100 * sample.seconds / end : 0,
                   100 - Percent(sample.*value, top));
  }
  return Fill(R"(<figure class=chart><figcaption>{0} <b>{1}</b></figcaption>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="{0} over time">
<polygon points="0,100{2} 100,100"/><polyline points="{2}"/></svg>
<div class=axis><span>0</span><span>{3}</span></div></figure>)",
              title, Grouped(top), points, Duration(end));
}

Markup TimelineSection(const Report& report) {
  const std::vector<Sample>& timeline = report.timeline;
  if (timeline.size() < 2) return {};
  const auto levelled = std::find_if(timeline.begin(), timeline.end(), [&](const Sample& sample) {
    return sample.features == timeline.back().features;
  });
  return Fill(R"(<section id=progress><h2>Coverage over time</h2>
<p class=note>Features and tile residues, summed over the kernels. The last new one came by {}.</p>
<div class=charts>{}{}</div></section>
)",
              Duration(levelled->seconds), Chart("Exercised", timeline, &Sample::features),
              Chart("Cases", timeline, &Sample::cases));
}

}  // namespace

std::string ToHtml(const Report& report) {
  const Headline headline = HeadlineOf(report);
  return Fill(R"(<!doctype html>
<html lang=en><head><meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{0} · {1} · lanefuzz</title>
<style>{2}</style></head>
<body><header><p class=brand>lanefuzz campaign</p><h1 class={3}>{0}</h1>
<p class=note>{4}</p>
{5}</header>
<main>
{6}{7}{8}</main></body></html>
)",
              headline.text, report.backend, Markup{std::string(kStyleSheet)}, headline.tone,
              Circumstances(report), Figures(report), FindingsSection(report),
              TimelineSection(report), KernelsSection(report))
      .source;
}

}  // namespace lanefuzz
