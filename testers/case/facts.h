#pragma once

#include "testers/case/operator.h"

namespace lanefuzz {

// One set-up of a valid case, ready to give the value of any term. It refers to the case.
class Facts {
 public:
  Facts(const Case& c, size_t setup_index)
      : op(*c.op),
        index(setup_index),
        setup(c.setups[index]),
        previous(c.setups[index > 0 ? index - 1 : 0]),
        geometry(op.geometry(setup)) {}

  double operator[](const Term& term) const { return term.read(term, *this); }

  const Shape& first_input() const { return geometry.shapes[0]; }
  const Shape& first_output() const { return geometry.shapes[op.first_output]; }

  const Operator& op;
  const size_t index;
  const Settings& setup;
  const Settings& previous;  // the first set-up is its own
  const Geometry geometry;
};

}  // namespace lanefuzz
