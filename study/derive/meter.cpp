#include "study/derive/meter.hpp"

#include <algorithm>

namespace gmpsim::derive {
namespace {

bool isInSocketCall(const GInfo* g) {
  return g != nullptr && g->status == GStatus::Syscall &&
         (g->call == Call::Read || g->call == Call::Write || g->call == Call::Accept);
}

bool isHeld(const PInfo* p) { return p != nullptr && p->status == PStatus::Running; }

}  // namespace

void Meter::write(std::span<const Event> more) {
  events += std::ssize(more);
  for (const Event& event : more) {
    const auto passed = static_cast<double>(event.t - header_->range.from - figures.elapsed);
    figures.elapsed = event.t - header_->range.from;
    cpu_ += passed * static_cast<double>(state_.count(GStatus::Running) + inSocketCalls_);
    held_ += passed * static_cast<double>(procsHeld_);
    take(event);
  }
}

void Meter::take(const Event& event) {
  switch (event.kind()) {
    case Kind::GRun:
      if (const GInfo* g = state_.g(event.g)) figures.waits.add(event.t - g->since);
      break;
    case Kind::GSyscall:
    case Kind::GSysret:
      inSocketCalls_ -= int{isInSocketCall(state_.g(event.g))};
      state_.apply(event);
      inSocketCalls_ += int{isInSocketCall(state_.g(event.g))};
      return;
    case Kind::PState:
      procsHeld_ -= int{isHeld(state_.p(event.p))};
      state_.apply(event);
      procsHeld_ += int{isHeld(state_.p(event.p))};
      return;
    case Kind::Gc:
      figures.gcCycles += int{event.as<ev::Gc>().phase == GcPhase::Finished};
      return;
    case Kind::Step:
      if (const Op op = event.as<ev::Step>().op; op == Op::Read || op == Op::Sleep) {
        if (const GInfo* g = state_.g(event.g)) ++steps_[{g->name, op}];
      }
      return;
    case Kind::GCreate:
    case Kind::GExisting:
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GReady:
    case Kind::GExit:
      break;
    default:
      return;
  }
  state_.apply(event);
}

void Meter::end() {
  figures.cpu = static_cast<Duration>(std::clamp(cpu_, 0.0, static_cast<double>(kForever)));
  figures.procsHeld = static_cast<Duration>(std::clamp(held_, 0.0, static_cast<double>(kForever)));
  for (const auto& [key, count] : steps_) steps[{header_->names[key.first], key.second}] = count;
}

}  // namespace gmpsim::derive
