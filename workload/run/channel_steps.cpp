// The steps that use channels. Inside a timeout, each is a select with one more case, as it would be in Go.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/sync/select.hpp"
#include "workload/run/actor_steps.hpp"

namespace gmpsim::rt {
namespace {

constexpr std::string_view kSendOnClosed = "send on closed channel";

Duration timeLeft(M& m, Time deadline) { return deadline == kForever ? kForever : deadline - m.now(); }

}  // namespace

// Go evaluates every time.After before it selects, so each is drawn, though only the earliest can win.
Actor::ChannelSteps::AfterCase Actor::ChannelSteps::drawEarliest(const step::Select& select, Random& random) {
  AfterCase earliest;
  for (const step::Select::TimeoutCase& each : select.timeouts) {
    const Duration after = each.after.draw(random);
    if (after < earliest.after) earliest = {after, each.branch};
  }
  return earliest;
}

void Actor::ChannelSteps::panic(G& g, const Actor& actor, std::string_view cause) {
  // A simulated thread is dropped without unwinding, so the message must own no memory.
  std::array<char, 1024> text{};
  const auto written = fmt::format_to_n(text.data(), text.size(), "{:.800}: {}", actor.current().path, cause);
  endRun(*g.m, Outcome::Panic, EndReason::Exception, {text.data(), written.out});
}

Task<IoResult> Actor::ChannelSteps::transfer(G& g, Actor& actor, ChannelRef channel, Transfer kind,
                                             std::uint64_t value) {
  ChannelOp op{.channel = &actor.interpreter_.channels_[channel.index],
               .sends = kind == Transfer::Send || kind == Transfer::SendIfRoom,
               .value = value};
  const bool waits = kind != Transfer::SendIfRoom;
  if (waits && actor.context_.deadline == kForever) {
    co_await op.channel->perform(g, op);
  } else {
    ChannelOp* lockOrder = nullptr;
    const std::span<ChannelOp> cases(&op, 1);
    const Duration left = waits ? timeLeft(*g.m, actor.context_.deadline) : kForever;
    const NameId name = actor.scenario_.channels[channel.index].name;
    const auto chosen = co_await Select::run(g, cases, &lockOrder, left, !waits, name);
    if (chosen == Select::kTimedOut) co_return failure(IoError::Timeout);
    if (chosen == Select::kDefault) co_return failure(IoError::ChannelFull);
  }
  if (kind == Transfer::Receive) actor.followRequest(op);
  if (op.done) co_return IoResult{static_cast<std::int64_t>(op.value)};
  if (op.sends) panic(g, actor, kSendOnClosed);
  co_return failure(IoError::ChannelClosed);
}

Task<IoResult> Actor::ChannelSteps::perform(G& g, Actor& actor, const step::Send& send) {
  return transfer(g, actor, send.channel, Transfer::Send, actor.context_.request.word());
}

// A closed channel gives its zero value at once.
Task<IoResult> Actor::ChannelSteps::perform(G& g, Actor& actor, const step::Recv& recv) {
  const auto ignoringClose = [](G& receiver, Actor& self, ChannelRef channel) -> Result {
    const auto result = co_await transfer(receiver, self, channel, Transfer::Receive);
    co_return result.error == IoError::ChannelClosed ? IoResult() : result;
  };
  if (actor.scenario_.channels[recv.channel.index].mayClose) return ignoringClose(g, actor, recv.channel);
  return transfer(g, actor, recv.channel, Transfer::Receive);
}

Task<IoResult> Actor::ChannelSteps::perform(G& g, Actor& actor, const step::Range& range) {
  const auto result = co_await transfer(g, actor, range.channel, Transfer::Receive);
  actor.value_ = result.error == IoError::None ? 1 : 0;
  if (result.error != IoError::ChannelClosed) co_return result;
  --actor.depth_;
  actor.pc_ = range.exit;
  co_return IoResult();
}

Task<IoResult> Actor::ChannelSteps::perform(G& g, Actor& actor, const step::Select& select) {
  const AfterCase earliest = drawEarliest(select, actor.random_);
  const bool hasDefault = select.defaultBranch.has_value();
  const Duration left = hasDefault ? kForever : timeLeft(*g.m, actor.context_.deadline);
  const std::span<ChannelOp> cases = createArray<ChannelOp>(*g.m, select.channels.size());
  const std::span<ChannelOp*> lockOrder = createArray<ChannelOp*>(*g.m, cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    cases[i].channel = &actor.interpreter_.channels_[select.channels[i].channel.index];
    cases[i].sends = select.channels[i].sends;
    cases[i].value = actor.context_.request.word();
  }
  const Duration longest = std::min(earliest.after, left);
  const auto chosen = co_await Select::run(g, cases, lockOrder.data(), longest, hasDefault);
  const auto index = static_cast<std::size_t>(chosen);
  if (chosen >= 0 && cases[index].sends && !cases[index].done) panic(g, actor, kSendOnClosed);
  if (chosen >= 0) actor.followRequest(cases[index]);
  destroyArray(*g.m, lockOrder);
  destroyArray(*g.m, cases);

  if (chosen == Select::kTimedOut) {
    if (left <= earliest.after) co_return failure(IoError::Timeout);
    takeBranch(actor, select, earliest.branch);
  } else if (chosen == Select::kDefault) {
    takeBranch(actor, select, select.defaultBranch.value());
  } else {
    takeBranch(actor, select, select.channels[index].branch);
  }
  co_return IoResult();
}

Task<IoResult> Actor::ChannelSteps::perform(G& g, Actor& actor, const step::CloseChannel& close) {
  g.m->charge(g.m->rt.costs.channel);
  const bool wasOpen = actor.interpreter_.channels_[close.channel.index].close(*g.m);
  if (!wasOpen) panic(g, actor, "close of closed channel");
  return {};
}

}  // namespace gmpsim::rt
