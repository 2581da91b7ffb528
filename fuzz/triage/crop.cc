#include "fuzz/triage/crop.h"

#include <algorithm>
#include <bit>

#include "testers/case/edit.h"
#include "testers/case/layout.h"

namespace lanefuzz {
namespace {

using Keep = std::function<bool(Case)>;

// Shorter lists are simplified element by element.
constexpr size_t kShortestThinned = 32;
constexpr size_t kMostStretches = 8;

void ForEachList(const Case& c, const std::function<void(size_t, const Field&)>& visit) {
  for (size_t setup = 0; setup < c.setups.size(); ++setup) {
    for (const Field& field : c.op->fields) {
      if (field.syntax == Field::kElements && !field.ElementsOf(c.setups[setup]).empty())
        visit(setup, field);
    }
  }
}

// Turns every axis of the data round, so that an edit between two of these cuts from the front.
Case Mirrored(Case c) {
  ForEachList(c, [&](size_t setup, const Field& field) {
    const int64_t last = SpelledShape(c, setup, field).Elements() - 1;
    Elements& elements = field.ElementsOf(c.setups[setup]);
    std::reverse(elements.begin(), elements.end());
    for (Element& element : elements) element.index = last - element.index;
  });
  return c;
}

bool ReshapesData(const Case& before, const Case& after) {
  bool reshapes = false;
  ForEachList(before, [&](size_t setup, const Field& field) {
    reshapes |= SpelledShape(before, setup, field) != SpelledShape(after, setup, field);
  });
  return reshapes;
}

int Rank(const Field& extents, const Settings& setup) {
  int rank = 0;
  while (rank < extents.Slots() && extents.Get(setup, rank) != 0) ++rank;
  return rank;
}

// An axis that two shapes share is cut in both, or they would no longer broadcast.
void Shorten(Case& c, size_t setup, const Term& size, double cut) {
  const Field& field = *size.field;
  Settings& s = c.setups[setup];
  const double extent = field.Get(s, size.slot);
  SetSlot(c, setup, field, size.slot, extent - cut);
  if (field.syntax != Field::kExtents) return;
  for (const Field& other : c.op->fields) {
    if (other.syntax != Field::kExtents) continue;
    const int slot = size.slot + Rank(other, s) - Rank(field, s);
    if (slot >= 0 && other.Get(s, slot) == extent) other.Set(s, slot, extent - cut);
  }
}

// By powers of two times the stride, so that what is left keeps its place in windows and tiles.
bool CropAxis(const Case& best, size_t setup, const Term& size, const Domain& domain,
              const Keep& keep) {
  const auto extent = [&] {
    return static_cast<uint32_t>(std::max(size.field->Get(best.setups[setup], size.slot), 0.0));
  };
  const Field* step = best.op->FindField(size.field->step);
  const auto unit =
      static_cast<uint32_t>(step != nullptr ? step->Get(best.setups[setup], size.slot) : 1);
  bool progress = false;
  for (uint32_t cut = std::bit_floor(extent() / unit) * unit; cut >= unit;) {
    const auto shorten = [&](Case& c) {
      Shorten(c, setup, size, cut);
      domain.Project(c);
    };
    bool kept = false;
    if (extent() >= cut + std::max<double>(size.field->min, 1)) {
      Case front = Edited(best, shorten);
      kept = ReshapesData(best, front) &&
             (keep(std::move(front)) || keep(Mirrored(Edited(Mirrored(best), shorten))));
    }
    progress |= kept;
    if (!kept) cut /= 2;
  }
  return progress;
}

// Generated values take the place of those that go.
bool Thin(const Case& best, size_t setup, const Field& field, size_t most_stretches,
          const Keep& keep) {
  bool progress = false;
  for (size_t stretches = 1; stretches <= most_stretches;) {
    const auto count = std::ssize(field.ElementsOf(best.setups[setup]));
    if (count < static_cast<ptrdiff_t>(kShortestThinned)) break;
    bool kept = false;
    for (size_t i = 0; i < stretches && !kept; ++i) {
      Case c = best;
      Elements& elements = field.ElementsOf(c.setups[setup]);
      elements.erase(elements.begin() + count * i / stretches,
                     elements.begin() + count * (i + 1) / stretches);
      if (!field.Has(Field::kPerSetup)) {
        for (Settings& other : c.setups) field.Copy(c.setups[setup], other);
      }
      kept = keep(std::move(c));
    }
    progress |= kept;
    stretches = kept ? 2 : 2 * stretches;
  }
  return progress;
}

}  // namespace

size_t CountSpelled(const Case& c) {
  size_t count = 0;
  ForEachList(c, [&](size_t setup, const Field& field) {
    count += field.ElementsOf(c.setups[setup]).size();
  });
  return count;
}

bool CropData(const Case& best, const Domain& domain, const Keep& keep) {
  bool progress = false;
  const auto thin = [&](size_t most_stretches) {
    ForEachList(best, [&](size_t setup, const Field& field) {
      progress |= Thin(best, setup, field, most_stretches, keep);
    });
  };
  thin(1);  // most failures need none of a tensor's values
  for (size_t setup = 0; setup < best.setups.size() && CountSpelled(best) > 0; ++setup) {
    for (const Term& term : best.op->terms) {
      if (term.is_slot && term.field->Has(Field::kWork) &&
          (setup == 0 || term.field->Has(Field::kPerSetup))) {
        progress |= CropAxis(best, setup, term, domain, keep);
      }
    }
  }
  thin(kMostStretches);
  return progress;
}

}  // namespace lanefuzz
