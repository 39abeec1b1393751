// The two ways in which an operation fails: something outside is wrong (Error), or we are (GMPSIM_CHECK).
#pragma once

#include <stdexcept>

namespace gmpsim {

// The work could not be carried out: bad input, or a resource ran out. The text is for users, and
// names the file, the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One of our own invariants is broken.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void failCheck(const char* what, const char* file, int line);

}  // namespace gmpsim

// Stays on in release builds.
#define GMPSIM_CHECK(condition, what) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::gmpsim::failCheck(what, __FILE__, __LINE__))
