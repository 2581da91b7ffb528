#include "fuzz/campaign/tally.h"

#include <algorithm>

#include "fuzz/target/features.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

KernelReport& RowOf(const Kernel& kernel, Tallies& tallies) {
  const auto row = std::find_if(tallies.kernels.begin(), tallies.kernels.end(),
                                [&](const KernelReport& k) { return k.name == kernel.name(); });
  return row != tallies.kernels.end() ? *row
                                      : tallies.kernels.emplace_back(KernelReport{
                                            kernel.name(), std::string(kernel.op->name)});
}

}  // namespace

void ListKernel(const Kernel& kernel, Tallies& tallies) {
  KernelReport& row = RowOf(kernel, tallies);
  if (!kernel.runnable()) row.skip_reason = "this CPU lacks " + kernel.declared.missing_cpu;
  // The features and the tiles may have changed since an earlier run; those that stay keep their
  // marks.
  const std::vector<FeatureReport> old_features = std::exchange(row.features, {});
  const FeatureTable table(*kernel.op);
  for (const std::string& name : table.names()) {
    row.features.push_back(
        {name, std::any_of(old_features.begin(), old_features.end(),
                           [&](auto& f) { return f.name == name && f.exercised; })});
  }
  row.tiles.resize(kernel.tiles.size());
  for (size_t t = 0; t < row.tiles.size(); ++t) {
    const auto& [term, size] = kernel.tiles[t];
    if (row.tiles[t].term != term->name || row.tiles[t].size != size)
      row.tiles[t] = {term->name, size};
  }
}

double SecondsOf(const SharedJob& shared) {
  return std::chrono::duration<double>(SharedJob::Clock::duration(shared.elapsed)).count();
}

void AddTallies(const EngineRun& run, int jobs, Tallies& tallies) {
  const SharedJob& shared = run.shared();
  tallies.cases += shared.cases;
  tallies.seconds += SecondsOf(shared) / jobs;
  for (size_t i = 0; i < run.kernels().size(); ++i) {
    const KernelTally& tally = shared.kernels[i];
    KernelReport& row = RowOf(*run.kernels()[i], tallies);
    row.cases += tally.cases;
    row.weak += tally.weak;
    row.declined += tally.declined;
    row.avoided += tally.avoided;
    if (tally.declined > 0) row.skip_reason = tally.reason.view();
    for (const auto& [count, text] : tally.reasons) {
      const std::string reason(text.view());
      if (count > 0 &&
          (row.declines.size() < std::size(tally.reasons) || row.declines.contains(reason)))
        row.declines[reason] += count;
    }
    for (const std::string_view name : Split(tally.implementations.view(), '\n')) {
      if (!name.empty()) row.implementations.emplace(name);
    }
    for (size_t f = 0; f < row.features.size(); ++f)
      row.features[f].exercised |= (tally.features >> f & 1) != 0;
    for (size_t t = 0; t < row.tiles.size(); ++t) {
      for (int residue = 0; residue < row.tiles[t].size; ++residue) {
        if (tally.residues[t][residue]) row.tiles[t].residues.insert(residue);
      }
    }
  }
}

}  // namespace lanefuzz
