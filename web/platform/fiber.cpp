// The simulator's fibers, in a browser.
#include "sim/fiber.hpp"

#include "web/platform/call_stack.hpp"

namespace gmpsim::sim {
namespace {

// Trace sinks run on these stacks too. All of it takes room, since a page has no more addresses than memory.
constexpr std::size_t kFiberBytes = 128 << 10;

web::CallStack& callStackAt(void* address) { return *static_cast<web::CallStack*>(address); }

}  // namespace

Fiber::Fiber(Entry entry, void* argument) : context_(new web::CallStack(kFiberBytes)), mapping_(context_) {
  restart(entry, argument);
}

Fiber::~Fiber() { delete static_cast<web::CallStack*>(mapping_); }

void Fiber::restart(Entry entry, void* argument) { callStackAt(mapping_).restart(entry, argument); }

void Fiber::switchTo(Fiber& next) {
  context_ = &web::CallStack::running();
  callStackAt(next.context_).enter();
}

}  // namespace gmpsim::sim
