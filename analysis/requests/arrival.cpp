#include "analysis/requests/arrival.hpp"

#include <algorithm>

#include "analysis/state/terms.hpp"

namespace gmpsim {
namespace {

// The widths that core/trace/event_table.hpp gives these fields.
constexpr int kDurationBits = 48, kLatencyBits = 44, kAgoBits = 40;

// To what fits a field of that many bits, one of which is the sign.
Duration within(int bits, Duration duration) {
  return std::clamp<Duration>(duration, 0, (Duration{1} << (bits - 1)) - 1);
}

}  // namespace

Arrival Input::take() {
  if (!fresh_) return {lastRead_};
  fresh_ = false;
  return first_;
}

Arrival Input::takeOneOfMany(EvenSequence& sequence) {
  if (fresh_ || first_.seen == 0 || firstRead_ == kForever) return take();
  const Duration gathering = firstRead_ - first_.seen + window_;
  const auto estimate = static_cast<Duration>(sequence.next() * static_cast<double>(gathering));
  return {lastRead_, estimate, firstRead_ - first_.seen + first_.most};
}

template <class Fields>
void FoundEvents::emit(GId g, const Fields& fields) {
  out_.push_back(makeInferredEvent(now_, kNoM, kNoP, g, fields));
}

void FoundEvents::add(GId g, const UnpolledTime& time) {
  if (time.most > 0)
    emit(g, ev::Unpolled{within(kDurationBits, time.estimate), within(kDurationBits, time.most)});
}

void FoundEvents::add(const FoundRequest& request) {
  const Arrival& arrival = request.arrival;
  const Time end = std::max(request.end, arrival.seen);
  const Duration estimate = std::min(arrival.estimate, arrival.seen);  // a trace has no time before 0
  if (arrival.most > 0)
    emit(request.writer,
         ev::ServedArrival{within(kDurationBits, estimate), within(kDurationBits, arrival.most)});
  if (request.handlerG != kNoG)
    emit(request.writer,
         ev::ServedHandler{request.handlerG, within(kDurationBits, end - request.handedOver)});
  emit(request.writer,
       ev::Served{request.handler, request.ending, within(kLatencyBits, end - arrival.seen + estimate),
                  within(kAgoBits, now_ - end)});
}

}  // namespace gmpsim
