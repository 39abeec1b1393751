#include "analysis/state/seeker.hpp"

namespace gmpsim {

template class SeekerOf<State>;

}  // namespace gmpsim
