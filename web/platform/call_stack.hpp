// A stack on which code can be suspended. Simulated threads and the window's jobs both stand on these.
//
// WebAssembly cannot switch stacks by itself, and there are two ways round that. The site has one program for
// each, and both come from the same link:
//
//   JSPI      The browser keeps the stacks. A switch waits for a promise that another stack resolves
//             (web/page/stacks.js).
//   Asyncify  Binaryen rewrites the program so that it can save its frames and return, and later
//             rebuild them. A switch returns in that way to a loop, which then calls the next stack.
//
// Either way, the variables whose addresses are taken lie on a second stack, in memory, which is ours to
// switch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace gmpsim::web {

class CallStack {
 public:
  using Entry = void (*)(void* argument);

  // The stack on which the page calls the program.
  CallStack() = default;
  // Throws std::bad_alloc.
  explicit CallStack(std::size_t bytes);
  CallStack(const CallStack&) = delete;
  CallStack& operator=(const CallStack&) = delete;
  ~CallStack();

  static CallStack& running();

  // The next enter() calls `entry`, which must end by entering another stack. What was suspended is dropped.
  void restart(Entry entry, void* argument);
  // Suspends the running stack, and goes on with this one.
  void enter();
  // The same for a caller whose frames Asyncify cannot save: a destructor that an exception runs. Until the
  // caller is entered again, no stack may be that was suspended in this way before it.
  void enterAndStay();

  // The first function on a stack, under JSPI.
  static void begin();

 private:
  void suspendFor(CallStack& next);
  void saveOrResume();
  void runOthers();
  void checkRoom() const;

  struct {
    std::byte *next = nullptr, *end = nullptr;
  } frames_;  // as Asyncify lays it out
  std::unique_ptr<std::byte[]> memory_;
  std::size_t bytes_ = 0;
  std::uintptr_t pointer_ = 0;  // of the stack in memory, while it is suspended
  Entry entry_ = nullptr;
  void* argument_ = nullptr;
  bool begun_ = true;
  bool stays_ = true;  // its frames stay where they are, under the loop that runs the others
};

}  // namespace gmpsim::web
