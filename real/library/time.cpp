#include "gmpsim/time.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "core/sync/ticker.hpp"
#include "real/library/library_runtime.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

// The mutex is held only to look at these fields, never across a call of the runtime or a destructor.
struct ContextState {
  using Children = std::list<std::weak_ptr<ContextState>>;

  ContextState() = default;
  ContextState(const ContextState&) = delete;
  ~ContextState() {
    if (parent == nullptr) return;
    const std::lock_guard<std::mutex> locked(parent->mutex);
    parent->children.erase(place);
  }

  Time deadline = kForever;  // the earliest of its own and its ancestors'
  std::shared_ptr<ContextState> parent;
  Children::iterator place;  // among the parent's
  // Nothing is sent on it, and cancel() closes it.
  std::shared_ptr<ChannelState> cancellation = makeChannel(0, Parcel<bool>::drop);

  std::mutex mutex;
  bool cancelled = false;
  Children children;
};

}  // namespace detail

Ticker::Ticker(Delay period) : period_(detail::toDuration(period)), next_(after(real::readClock(), period_)) {
  if (period_ == 0) throw Error("gmpsim: a ticker's period must be above zero");
}

Task<> Ticker::tick() {
  Case only = onTick();
  co_await select(std::span<Case>(&only, 1));
}

Case Ticker::onTick() {
  Case made(Case::Kind::Timeout, detail::delayUntil(next_));
  made.place_ = this;
  made.deliver_ = [](void* place, const std::uint64_t* /*word*/) {
    auto& ticker = *static_cast<Ticker*>(place);
    ticker.next_ = rt::tickAfter(ticker.next_, ticker.period_, real::readClock());
  };
  return made;
}

Context::Context() : state_(std::make_shared<detail::ContextState>()) {}

Context Context::withTimeout(Delay delay) const {
  Context child;
  detail::ContextState& state = *child.state_;
  state.deadline = std::min(state_->deadline, after(real::readClock(), detail::toDuration(delay)));
  const std::lock_guard<std::mutex> locked(state_->mutex);
  state.place = state_->children.insert(state_->children.end(), child.state_);
  state.parent = state_;
  // Its channel stays open, so a deadline in the past is what ends its selects.
  state.cancelled = state_->cancelled;
  if (state.cancelled) state.deadline = 0;
  return child;
}

void Context::cancel() const {
  std::vector<std::weak_ptr<detail::ContextState>> pending{state_};
  while (!pending.empty()) {
    const std::shared_ptr<detail::ContextState> state = pending.back().lock();
    pending.pop_back();
    if (state == nullptr) continue;
    {
      const std::lock_guard<std::mutex> locked(state->mutex);
      if (state->cancelled || real::readClock() >= state->deadline) continue;
      state->cancelled = true;
      pending.insert(pending.end(), state->children.begin(), state->children.end());
    }
    detail::closeChannel(*state->cancellation);
  }
}

Context::Status Context::status() const {
  const std::lock_guard<std::mutex> locked(state_->mutex);
  if (state_->cancelled) return Status::Cancelled;
  return real::readClock() >= state_->deadline ? Status::TimedOut : Status::Active;
}

Delay Context::remaining() const { return detail::delayUntil(done() ? 0 : state_->deadline); }

Case Context::onDone() const {
  Case made(Case::Kind::Receive, detail::delayUntil(state_->deadline));
  made.channel_ = state_->cancellation;
  return made;
}

Task<bool> sleep(Context context, Delay delay) {
  std::array<Case, 2> cases{context.onDone(), timeout(delay)};
  const auto chosen = co_await select(std::span<Case>(cases));
  co_return chosen == 1;
}

}  // namespace library
}  // namespace gmpsim
