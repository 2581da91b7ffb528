#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fuzz/report/html_parts.h"
#include "fuzz/report/wording.h"

namespace lanefuzz {
namespace {

using Kernels = std::vector<const KernelReport*>;

// The shape says as much as the colour: a gap is a cross, and what is ruled out a dot.
Markup Mark(Reach reach, std::string_view subject) {
  constexpr const char* kClasses[] = {"yes", "gap", "out"};
  constexpr const char* kMeanings[] = {"exercised", "never exercised", "ruled out"};
  const auto index = static_cast<int>(reach);
  return Fill(R"(<i class={} title="{}: {}"></i>)", kClasses[index], subject, kMeanings[index]);
}

Reach ReachOf(const KernelReport& kernel, const std::string& name) {
  for (const FeatureReport& feature : kernel.features) {
    if (feature.name == name) return feature.reach();
  }
  return Reach::kRuledOut;
}

// Those that at least one of the kernels could exercise, in the order of their table.
std::vector<std::string> FeatureNames(const Kernels& kernels) {
  std::vector<std::string> names;
  for (const KernelReport* kernel : kernels) {
    for (const FeatureReport& feature : kernel->features) {
      if (std::count(names.begin(), names.end(), feature.name) == 0) names.push_back(feature.name);
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return std::all_of(kernels.begin(), kernels.end(), [&](const KernelReport* k) {
      return ReachOf(*k, name) == Reach::kRuledOut;
    });
  });
  return names;
}

size_t CountWith(Reach reach, const Kernels& kernels, const std::string& feature) {
  return std::count_if(kernels.begin(), kernels.end(),
                       [&](const KernelReport* k) { return ReachOf(*k, feature) == reach; });
}

// The gaps in words, the widest first.
Markup GapList(const Kernels& kernels) {
  std::map<std::string, size_t> gaps;
  for (const KernelReport* kernel : kernels) {
    for (const std::string& gap : kernel->Gaps()) ++gaps[gap];
  }
  std::vector<std::pair<std::string, size_t>> sorted(gaps.begin(), gaps.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](auto& a, auto& b) { return a.second > b.second; });
  constexpr size_t kMostNamed = 12;
  Markup list;
  for (size_t i = 0; i < std::min(sorted.size(), kMostNamed); ++i)
    list +=
        Fill(" <span class=chip>{} <small>on {}</small></span>", sorted[i].first, sorted[i].second);
  if (sorted.size() > kMostNamed) list += Fill(" and {} more", sorted.size() - kMostNamed);
  return sorted.empty() ? list : Fill("<span class=gaps>Never exercised:{}</span>", list);
}

Markup FeatureTable(const Kernels& kernels) {
  if (kernels.empty()) return {};
  const std::vector<std::string> names = FeatureNames(kernels);
  Markup head, body;
  for (const std::string& name : names) {
    head += Fill("<th scope=col{}><span>{}</span></th>",
                 CountWith(Reach::kMissed, kernels, name) > 0 ? " class=bad" : "", name);
  }
  for (const KernelReport* kernel : kernels) {
    body += Fill("<tr><th scope=row>{}</th>", kernel->name);
    for (const std::string& name : names)
      body += Fill("<td>{}</td>", Mark(ReachOf(*kernel, name), name));
    body += Fill("</tr>\n");
  }
  return Fill(
      "<div class=scroll><table class=features><thead><tr><td></td>{}</tr></thead>\n"
      "<tbody>{}</tbody></table></div>\n",
      head, body);
}

Markup Residues(const KernelReport& kernel) {
  Markup strips;
  for (const TileReport& tile : kernel.tiles) {
    if (tile.size == 1 || kernel.cases == 0) continue;
    Markup marks;
    for (int residue = 0; residue < tile.size; ++residue)
      marks += Mark(tile.ReachOf(residue), tile.NameOf(residue));
    strips += Fill("<span class=tile>{} % {} {}</span> ", tile.term, tile.size, marks);
  }
  return strips;
}

Markup Remarks(const KernelReport& kernel) {
  Markup remarks;
  if (kernel.cases == kernel.weak)
    remarks += Fill("<b class=bad>{}</b> ", kernel.cases == 0 ? "Never ran." : "Only weak cases.");
  if (kernel.avoided > 0) remarks += Fill("{} avoided. ", kernel.avoided);
  remarks += Escaped(kernel.Skips());
  if (kernel.implementations.empty()) return remarks;
  return remarks += Fill("<details><summary>{}</summary>{}</details>",
                         Counted(kernel.implementations.size(), "implementation"),
                         fmt::format("{}", fmt::join(kernel.implementations, ", ")));
}

Markup CountTable(const Kernels& kernels) {
  Markup body;
  for (const KernelReport* kernel : kernels) {
    body += Fill(
        "<tr><th scope=row>{}</th><td class=n>{}</td><td class=n>{:.1f}%</td><td>{}</td>"
        "<td class=remarks>{}</td></tr>\n",
        kernel->name, fmt::format("{}", fmt::group_digits(kernel->cases)),
        Percent(kernel->weak, kernel->cases), Residues(*kernel), Remarks(*kernel));
  }
  return Fill(
      R"(<div class=scroll><table class=counts><thead><tr><th>kernel</th><th class=n>cases</th>
<th class=n>weak</th><th>tile residues, from 0</th><th>remarks</th></tr></thead>
<tbody>{}</tbody></table></div>
)",
      body);
}

Markup OperatorPart(std::string_view op, const Kernels& kernels, bool open) {
  Kernels ran = kernels;
  std::erase_if(ran, [](const KernelReport* kernel) { return kernel->cases == 0; });
  const Markup gaps = GapList(ran);
  const Markup state = ran.size() < kernels.size()
                           ? Fill(", <b class=bad>{} never ran</b>", kernels.size() - ran.size())
                       : gaps.source.empty() ? Fill(", <b class=good>no gaps</b>")
                                             : Markup{};
  return Fill(
      "<details class=\"card operator\"{}><summary><b>{}</b> <span class=note>{}{}</span>{}"
      "</summary>\n<div class=body>{}{}</div></details>\n",
      open ? " open" : "", op, Counted(kernels.size(), "kernel"), state, gaps, FeatureTable(ran),
      CountTable(kernels));
}

}  // namespace

Markup KernelsSection(const Report& report) {
  std::map<std::string, Kernels> operators;
  for (const KernelReport& kernel : report.kernels) operators[kernel.op].push_back(&kernel);
  for (auto& [op, kernels] : operators)
    std::sort(kernels.begin(), kernels.end(), [](auto* a, auto* b) { return a->name < b->name; });
  Markup parts;
  for (const auto& [op, kernels] : operators)
    parts += OperatorPart(op, kernels, operators.size() == 1);
  return Fill(R"(<section id=kernels><h2>Kernels and what they saw</h2>
<p class="note legend"><span><i class=yes></i> exercised by a case that passed and was not weak</span>
<span><i class=gap></i> never exercised</span>
<span><i class=out></i> ruled out by the kernel's type or domain</span></p>
{}</section>
)",
              parts);
}

}  // namespace lanefuzz
