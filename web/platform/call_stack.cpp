#include "web/platform/call_stack.hpp"

#include <cstring>
#include <utility>

#include "web/platform/page.hpp"

extern "C" {
// Binaryen replaces these with functions of its own.
GMPSIM_IMPORT("asyncify", "start_unwind") void asyncifyStartUnwind(void* frames);
GMPSIM_IMPORT("asyncify", "stop_unwind") void asyncifyStopUnwind();
GMPSIM_IMPORT("asyncify", "start_rewind") void asyncifyStartRewind(void* frames);
GMPSIM_IMPORT("asyncify", "stop_rewind") void asyncifyStopRewind();

GMPSIM_IMPORT("stacks", "usesJspi") bool stacksUseJspi();
GMPSIM_IMPORT("stacks", "switchTo") void stacksSwitch(const void* from, const void* to);
GMPSIM_IMPORT("stacks", "drop") void stacksDrop(const void* stack);

std::uintptr_t emscripten_stack_get_current();
void _emscripten_stack_restore(std::uintptr_t pointer);

GMPSIM_EXPORT("beginStack") void beginStack() { gmpsim::web::CallStack::begin(); }
}

namespace gmpsim::web {
namespace {

// The lowest part of a stack's memory takes the frames that Asyncify saves. Memory has no guard pages here,
// so a mark between the two shows an overflow.
constexpr std::size_t kFramesShare = 4;
constexpr std::uint64_t kMark = 0x6b72616d2d706d67;

const bool kJspi = stacksUseJspi();
CallStack pageStack;
CallStack* runningStack = &pageStack;
bool rewinding = false;

}  // namespace

CallStack::CallStack(std::size_t bytes)
    : memory_(new std::byte[bytes]), bytes_(bytes), begun_(false), stays_(false) {
  frames_.end = memory_.get() + bytes / kFramesShare;
  std::memcpy(frames_.end, &kMark, sizeof kMark);
}

CallStack::~CallStack() { restart(nullptr, nullptr); }

CallStack& CallStack::running() { return *runningStack; }

void CallStack::restart(Entry entry, void* argument) {
  constexpr std::uintptr_t kAlignment = 16;
  if (kJspi && begun_) stacksDrop(this);
  frames_.next = memory_.get();
  pointer_ = reinterpret_cast<std::uintptr_t>(memory_.get() + bytes_) / kAlignment * kAlignment;
  entry_ = entry;
  argument_ = argument;
  begun_ = false;
}

void CallStack::enter() { runningStack->suspendFor(*this); }

void CallStack::enterAndStay() {
  CallStack& caller = *runningStack;
  const bool stayed = std::exchange(caller.stays_, true);
  caller.suspendFor(*this);
  caller.stays_ = stayed;
}

void CallStack::suspendFor(CallStack& next) {
  checkRoom();
  pointer_ = emscripten_stack_get_current();
  runningStack = &next;
  if (kJspi) {
    stacksSwitch(this, &next);
  } else if (stays_) {
    runOthers();
  } else {
    saveOrResume();
  }
  _emscripten_stack_restore(pointer_);
}

void CallStack::checkRoom() const {
  if (memory_ != nullptr && std::memcmp(frames_.end, &kMark, sizeof kMark) != 0) __builtin_trap();
}

// None of the next three may have a variable in memory, or be inlined. Asyncify leaves the last two as they
// are, and knows them by what they call.
[[gnu::noinline]] void CallStack::begin() {
  _emscripten_stack_restore(runningStack->pointer_);
  runningStack->begun_ = true;
  runningStack->entry_(runningStack->argument_);
}

// It is called twice: to save the frames below it, and again when they have been rebuilt.
[[gnu::noinline]] void CallStack::saveOrResume() {
  if (rewinding) {
    rewinding = false;
    asyncifyStopRewind();
  } else {
    asyncifyStartUnwind(&frames_);
  }
}

[[gnu::noinline]] void CallStack::runOthers() {
  while (runningStack != this) {
    CallStack& stack = *runningStack;
    _emscripten_stack_restore(stack.pointer_);
    rewinding = std::exchange(stack.begun_, true);
    if (rewinding) asyncifyStartRewind(&stack.frames_);
    stack.entry_(stack.argument_);
    asyncifyStopUnwind();
  }
}

}  // namespace gmpsim::web
