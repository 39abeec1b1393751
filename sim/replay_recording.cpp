#include "sim/replay_recording.hpp"

#include "core/base/text.hpp"
#include "core/trace/event_json.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim::sim {
namespace {

std::string inWords(const Event& event, const TraceHeader& header) {
  std::string fields;
  EventJsonWriter().appendOpen(fields, event, header.names);
  return sentence(event, header) + "  " + printable(fields) + '}';
}

}  // namespace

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
  for (NameId id = header_.names.size(); id < flowing_->names.size(); ++id)
    header_.names.intern(flowing_->names[id]);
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
      partAt(event);
    }
  }
  if (!parting_) compareNames();
  if (over_) throw Over();
}

void Matcher::accept(const Event& event) {
  const bool last = event.is<ev::RunEnd>();
  agreed_.write({&event, 1});
  recorded_.pop();
  ++matched_;
  if (last && recorded_.peek() != nullptr) part("the run is over");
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
    const std::string& name = replayed_->names[namesCompared_];
    if (name == recorded[namesCompared_]) continue;
    parting_ = {matched_ - std::min<std::uint64_t>(matched_, 1),
                "the name \"" + printable(recorded[namesCompared_]) + '"',
                "the name \"" + printable(name) + '"'};
    over_ = true;
    return;
  }
}

void Matcher::partAt(const Event& replayed) { part(inWords(replayed, *replayed_)); }

void Matcher::part(const std::string& replayed) {
  parting_ = {matched_, inWords(*recorded_.peek(), recorded_.header()), replayed};
  over_ = true;
}

}  // namespace gmpsim::sim
