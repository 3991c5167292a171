// Fills packed parameters from a supply of plain rows.
#pragma once

#include <functional>
#include <vector>

#include "base/random.h"
#include "base/team.h"
#include "tensor/parameter.h"

namespace gyre {

// Writes rows [first, last) of parameter `which`, row by row. Called from any thread.
using RowSupply = std::function<void(size_t which, size_t first, size_t last, float* rows)>;

// Throws ModelError if a value is not finite.
void fill_parameters(Team& team, const std::vector<ParameterSpec>& specs,
                     const std::vector<float*>& stored, const RowSupply& supply);

// Each parameter's starting values, which depend only on the seed and its place in `specs`.
RowSupply initial_rows(const std::vector<ParameterSpec>& specs, RandomStream random, float sd);

}  // namespace gyre
