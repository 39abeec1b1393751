// The border between a program's code and the runtime. In a traced run an M has the log to itself while it
// is in the runtime, and gives that turn up for as long as the program's code runs.
#include <string>

#include "core/sched/syscall.hpp"
#include "real/library/library_runtime.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {
namespace {

struct ThisThread {
  rt::M* m = nullptr;
  bool withoutTurn = false;
  bool closingDown = false;
};

// A compiler may keep the address of a thread_local across a co_await, after which it is another thread's.
// So every function that reaches it from outside this namespace is noinline.
thread_local ThisThread thisThread;

void giveUpTurn(rt::M& m) {
  if (m.log == nullptr || thisThread.withoutTurn) return;
  thisThread.withoutTurn = true;
  runtimeOf(m).turns->letGo(m);
}

// True if the thread was without one.
bool takeTurn(rt::M& m, TapeOp why = TapeOp::Compute) {
  if (m.log == nullptr || !thisThread.withoutTurn) return false;
  thisThread.withoutTurn = false;
  runtimeOf(m).turns->resume(m, why);
  return true;
}

void enterProgram(rt::M& m) {
  thisThread.m = &m;
  giveUpTurn(m);
}

}  // namespace

[[gnu::noinline]] rt::M* currentM() { return thisThread.m; }

[[gnu::noinline]] void requireGoroutine(const char* call) {
  if (thisThread.closingDown) return;
  throw Error(
      std::string("gmpsim: ") + call +
      " is for goroutines, and has been called outside run(), inside blocking() or on another thread");
}

[[gnu::noinline]] ClosingDown::ClosingDown() { thisThread = {nullptr, false, true}; }
[[gnu::noinline]] ClosingDown::~ClosingDown() { thisThread = {}; }

[[gnu::noinline]] RuntimeScope::RuntimeScope() noexcept
    : m(thisThread.m), tookTurn_(m != nullptr && takeTurn(*m)) {}
[[gnu::noinline]] RuntimeScope::~RuntimeScope() {
  if (tookTurn_) giveUpTurn(*m);
}

[[gnu::noinline]] BodyScope::BodyScope(rt::G& g) { enterProgram(*g.m); }
[[gnu::noinline]] BodyScope::~BodyScope() {
  if (thisThread.m != nullptr) takeTurn(*thisThread.m);
}

[[gnu::noinline]] bool Step::enter(rt::Frames* goroutine, std::coroutine_handle<> frame) noexcept {
  g_ = goroutine;
  auto& g = static_cast<rt::G&>(*goroutine);
  rt::M& m = *g.m;
  takeTurn(m);
  g.leaf = frame;
  try {
    start(g);
    if (m.mcall.kind != rt::Mcall::Kind::None) return true;
    return !rt::obeyPreemption(g).await_ready();
  } catch (...) {
    rt::failRun(m, std::current_exception());
    m.mcall.kind = rt::Mcall::Kind::End;
    return true;
  }
}

[[gnu::noinline]] void Step::leave() const {
  auto& g = static_cast<rt::G&>(*g_);
  if (g.exception) [[unlikely]]  // the runtime's own, which a program must not catch and carry on from
    rt::failRun(*g.m, g.exception);
  enterProgram(*g.m);
}

[[gnu::noinline]] void BlockingStep::start(rt::G& g) {
  rt::M& m = *g.m;
  rt::enterSyscall(g, Call::Blocking);
  giveUpTurn(m);
  thisThread.m = nullptr;  // its P may be taken at any moment
  try {
    call();
  } catch (...) {
    exception_ = std::current_exception();
  }
  thisThread.m = &m;
  takeTurn(m, TapeOp::Block);
  (void)rt::exitSyscall(g, Call::Blocking);
}

void BlockingStep::rethrow() const {
  if (exception_) std::rethrow_exception(exception_);
}

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
