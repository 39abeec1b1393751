// For users of the fold that keep notes of their own in a vector, by slot or by the id of an M or a P.
#pragma once

#include <cstddef>
#include <vector>

namespace gmpsim {

// Grows the vector if need be.
template <class Notes>
Notes& notesAt(std::vector<Notes>& all, std::size_t index) {
  if (index >= all.size()) [[unlikely]]
    all.resize(index + 1);
  return all[index];
}

}  // namespace gmpsim
