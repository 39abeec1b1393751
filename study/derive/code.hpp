// Where the stacks of a trace lie in the program, and which of two comes first.
//
// A trace shows only some of what a request does. Line numbers tell where the rest belongs: two stacks part
// in some function, and the one on the earlier line of it comes first.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "analysis/stacks/stacks.hpp"

namespace gmpsim::derive {

enum class Order : std::uint8_t { Before, Same, After, Unknown };

// A line of the program: the frame that Stack::place() gives.
using Site = std::uint32_t;

class Code {
 public:
  // The names must stay where they are.
  explicit Code(const Names& names) : stacks_(names) {}

  const Stack& operator[](NameId stack) { return stacks_[stack]; }
  bool has(NameId stack, Trait trait) { return stacks_[stack].traits.has(trait); }
  // Of `stack`, as seen from `other`.
  Order order(NameId stack, NameId other);
  // A line may make several calls, whose order only a goroutine that is seen in one and then another can
  // tell.
  void noteSequence(NameId first, NameId second, std::int64_t times);
  // The same for every stack that is on that line. The empty stack has 0.
  Site siteOf(NameId stack);
  // Whether `stack` is inside the function that `other` has its site in; or inside the call on that very
  // line.
  bool isInFunctionOf(NameId stack, NameId other);
  bool isInCallOf(NameId stack, NameId other);
  bool passesThrough(NameId stack, std::string_view function);

  // "main.(*cache).get api/main.go:73", or nothing.
  std::string describe(NameId stack);
  std::string_view functionOf(NameId stack);

 private:
  Order compare(const Stack& stack, const Stack& other) const;

  Stacks stacks_;
  std::map<std::pair<std::string_view, std::string_view>, std::int64_t> sequences_;  // of two functions
  std::unordered_map<std::uint64_t, Order> orders_;
  std::unordered_map<NameId, Site> siteOfStack_;
  std::unordered_map<std::string, Site> sites_{{"", 0}};
};

}  // namespace gmpsim::derive
