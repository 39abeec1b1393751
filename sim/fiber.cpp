#include "sim/fiber.hpp"

#include <sys/mman.h>

#include <boost/context/detail/fcontext.hpp>

#include "core/base/error.hpp"

// Debian's Boost.Context lacks the back end that tells AddressSanitizer about stacks, so we do. These are
// null in a build without it.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fakeStack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fakeStack, const void** bottom, std::size_t* size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace gmpsim::sim {
namespace {

// Trace sinks run on these stacks too. Only the pages that are touched take memory.
constexpr std::size_t kStackBytes = 512 << 10;
constexpr std::size_t kGuardBytes = 64 << 10;

void forgetFrames(const void* bottom, std::size_t size) {
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(bottom, size);
}

}  // namespace

struct FiberSwitch {
  static void arrive(boost::context::detail::transfer_t transfer, void* fakeStack) {
    Fiber& previous = *static_cast<Fiber*>(transfer.data)->previous_;
    previous.context_ = transfer.fctx;
    if (__sanitizer_finish_switch_fiber != nullptr) {
      __sanitizer_finish_switch_fiber(fakeStack, &previous.bottom_, &previous.size_);
    }
  }
  static void begin(boost::context::detail::transfer_t transfer) {
    arrive(transfer, nullptr);
    const Fiber& self = *static_cast<Fiber*>(transfer.data);
    self.entry_(self.argument_);
  }
};

Fiber::Fiber(Entry entry, void* argument)
    : mapping_(mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)),
      size_(kStackBytes) {
  if (mapping_ == MAP_FAILED)
    throw Error("there is no memory left for the stack of another simulated thread");
  mprotect(mapping_, kGuardBytes, PROT_NONE);
  bottom_ = static_cast<char*>(mapping_) + kGuardBytes;
  restart(entry, argument);
}

Fiber::~Fiber() {
  if (mapping_ == nullptr) return;
  forgetFrames(bottom_, size_);
  munmap(mapping_, kGuardBytes + kStackBytes);
}

void Fiber::restart(Entry entry, void* argument) {
  forgetFrames(bottom_, size_);
  entry_ = entry;
  argument_ = argument;
  context_ = boost::context::detail::make_fcontext(static_cast<char*>(mapping_) + kGuardBytes + kStackBytes,
                                                   kStackBytes, FiberSwitch::begin);
}

void Fiber::switchTo(Fiber& next) {
  void* fakeStack = nullptr;
  next.previous_ = this;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&fakeStack, next.bottom_, next.size_);
  const auto transfer = boost::context::detail::jump_fcontext(next.context_, &next);
  FiberSwitch::arrive(transfer, fakeStack);
}

}  // namespace gmpsim::sim
