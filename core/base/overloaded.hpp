// Several lambdas as one visitor of a std::variant. With no catch-all among them, a new alternative does not
// compile until it has its own.
#pragma once

namespace gmpsim {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace gmpsim
