// Mutex and WaitGroup, on the runtime's.
#include "gmpsim/sync.hpp"

#include "core/sync/mutex.hpp"
#include "core/sync/wait_group.hpp"
#include "real/library/library_runtime.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

struct MutexState : RunBinding {
  rt::Mutex mutex{nextObjectId()};
};

struct WaitGroupState : RunBinding {
  void add(std::int64_t delta) {
    inRuntime("WaitGroup", [&](rt::M& m) {
      check(m);
      group.add(m, delta);
    });
  }
  rt::WaitGroup group;
};

void Acquire::start(rt::G& g) {
  mutex_->check(*g.m);
  contended_ = mutex_->mutex.lock(g);
  if (!contended_.await_ready()) contended_.start(g, g.leaf);
}

Guard Acquire::await_resume() {
  leave();
  contended_.await_resume();
  return Guard(std::move(mutex_));
}

void Wait::start(rt::G& g) {
  group_.check(*g.m);
  (void)group_.group.wait(g);
}

}  // namespace detail

// A destructor cannot yield, so a starving waiter that is handed the mutex runs next, and not at once.
void Guard::unlock() noexcept {
  if (mutex_ == nullptr) return;
  detail::tryInRuntime([&](rt::M& m) { mutex_->mutex.release(*m.curg); });
  mutex_ = nullptr;
}

Mutex::Mutex() : state_(std::make_shared<detail::MutexState>()) {}
WaitGroup::WaitGroup() : state_(std::make_shared<detail::WaitGroupState>()) {}

void WaitGroup::add(std::int64_t delta) const { state_->add(delta); }

Task<> WaitGroup::counted(rt::G& /*g*/, std::shared_ptr<detail::WaitGroupState> group, Task<> body) {
  co_await std::move(body);
  body = {};
  group->add(-1);
}

}  // namespace library
}  // namespace gmpsim
