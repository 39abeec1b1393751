// The call stacks of a trace, taken apart. A trace keeps each as one text: a frame a line, innermost first.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/stacks/go_rules.hpp"
#include "core/trace/names.hpp"

namespace gmpsim {

// Whose code a frame is. Framework is Go's own library and the like: a place that its user cannot change.
enum class Author : std::uint8_t { Framework, Dependency, Program };

struct Frame {
  std::string_view function;
  std::string_view file;
  std::uint32_t line = 0;
  Author author = Author::Framework;

  bool operator==(const Frame&) const = default;
};

struct Stack {
  static constexpr std::size_t kNoFrame = SIZE_MAX;

  std::vector<Frame> frames;  // innermost first
  StackTraits traits;
  // Indices into `frames`.
  std::size_t own = kNoFrame;      // the innermost of the program's own code, or else of a dependency
  std::size_t handler = kNoFrame;  // the function that a server's router handed the request to

  [[nodiscard]] const Frame* ownFrame() const { return own == kNoFrame ? nullptr : &frames[own]; }
  // The frame to show for it: its own code if it has any, and otherwise the innermost outside the runtime.
  [[nodiscard]] const Frame* place() const;
};

Stack parseStack(std::string_view text);
// The handler that a stack shows. A text that shows none is the name of a goroutine, and stands for itself.
std::string_view handlerName(std::string_view text);

// Parses each stack when it is first asked for. `names` must outlive it, and may grow meanwhile.
class Stacks {
 public:
  explicit Stacks(const Names& names) : names_(&names) {}

  // The reference lasts as long as this object. Name 0 is the empty stack.
  const Stack& operator[](NameId id) {
    if (id < parsed_.size() && parsed_[id] != nullptr) return *parsed_[id];
    return parse(id);
  }

 private:
  const Stack& parse(NameId id);

  const Names* names_;
  std::vector<const Stack*> parsed_;  // by name
  std::deque<Stack> stacks_;
};

}  // namespace gmpsim
