// How fast the code under test is, for tests that do less in a slow build.
#pragma once

namespace gmpsim::test {

// Not __OPTIMIZE__: the tests themselves are compiled with -O0 in every build.
#ifdef NDEBUG
inline constexpr bool kOptimised = true;
#else
inline constexpr bool kOptimised = false;
#endif

}  // namespace gmpsim::test
