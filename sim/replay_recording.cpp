#include "sim/replay_recording.hpp"

#include <algorithm>

namespace gmpsim::sim {

TracePuller::TracePuller(const TraceSource& source)
    : source_(source), reader_([](void* self) { static_cast<TracePuller*>(self)->runSource(); }, this) {
  resumeSource();
}

// The source owns memory and a file, so it is made to unwind.
TracePuller::~TracePuller() {
  abandoned_ = true;
  while (!exhausted_) resumeSource();
}

void TracePuller::runSource() {
  try {
    source_(*this);
  } catch (...) {
    failure_ = std::current_exception();
  }
  exhausted_ = true;
  reader_.switchTo(*caller_);
}

void TracePuller::resumeSource() {
  Fiber here;
  caller_ = &here;
  here.switchTo(reader_);
}

void TracePuller::suspendSource() {
  reader_.switchTo(*caller_);
  if (abandoned_) throw Abandoned();
}

void TracePuller::begin(const TraceHeader& header) {
  flowing_ = &header;
  header_ = header;
  suspendSource();
}

void TracePuller::write(std::span<const Event> events) {
  constexpr std::size_t kPart = 4096;
  header_.names.catchUpWith(flowing_->names);
  while (!events.empty()) {
    const auto part = events.first(std::min(events.size(), kPart));
    events_.insert(events_.end(), part.begin(), part.end());
    events = events.subspan(part.size());
    suspendSource();
  }
}

void TracePuller::end() { header_.notes = flowing_->notes; }

void TracePuller::rethrowFailure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void Matcher::write(std::span<const Event> events) {
  for (const Event& event : events) {
    if (over_) break;
    if (event == *recorded_.peek()) {
      accept(event);
      checkForEnd();
    } else {
      diverge(Divergence::Kind::OtherEvent, event);
    }
  }
  if (!divergence_) compareNames();
  if (over_) throw Over();
}

void Matcher::accept(const Event& event) {
  const bool last = event.is<ev::RunEnd>();
  agreed_.write({&event, 1});
  recorded_.pop();
  ++matched_;
  if (last && recorded_.peek() != nullptr) diverge(Divergence::Kind::RunOver);
}

void Matcher::checkForEnd() {
  const Event* next = over_ ? nullptr : recorded_.peek();
  if (next != nullptr && next->is<ev::RunEnd>() && next->m == kNoM &&
      (recorded_.header().source != Source::Simulated ||
       next->as<ev::RunEnd>().outcome == Outcome::Interrupted)) {
    accept(*next);
    next = nullptr;
  }
  over_ = next == nullptr;
}

// Events hold only the numbers of texts.
void Matcher::compareNames() {
  const Names& recorded = recorded_.header().names;
  for (; namesCompared_ < std::min(recorded.size(), replayed_->names.size()); ++namesCompared_) {
    if (replayed_->names[namesCompared_] == recorded[namesCompared_]) continue;
    const std::uint64_t lastMatched = matched_ - std::min<std::uint64_t>(matched_, 1);
    divergence_ = {Divergence::Kind::OtherName, lastMatched, {}, {}, namesCompared_,
                   recorded_.header(),          *replayed_};
    over_ = true;
    return;
  }
}

void Matcher::diverge(Divergence::Kind kind, const Event& replayed) {
  divergence_ = {kind, matched_, *recorded_.peek(), replayed, 0, recorded_.header()};
  if (kind == Divergence::Kind::OtherEvent) divergence_->replayedHeader = *replayed_;
  over_ = true;
}

}  // namespace gmpsim::sim
