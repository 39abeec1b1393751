#include "analysis/requests/request_finder.hpp"

#include "analysis/requests/http1_requests.hpp"
#include "analysis/requests/relayed_requests.hpp"
#include "analysis/requests/stream_requests.hpp"

namespace gmpsim {

class RequestFinder::Search {
 public:
  struct Notes {
    Input input;
    PId queuedOn = kNoP;  // if it is known to be in that P's own queue
    bool justAccepted = false;
    bool known = false;  // to some recogniser, which must hear of its exit
  };

  using Stream = GSpanStream<Notes>;

  std::vector<Event> out;

  explicit Search(const Names& names) : stacks_(names) {}

  void take(const Event& event) {
    if (FoundEvents::isOurs(event)) return;
    found_.setTime(event.t);
    if (event.is<ev::RunEnd>()) finish();
    polls_.observe(event);
    goroutines_.take(event, *this);
    if (event.is<ev::CpuSample>()) seeSample(event);
    out.push_back(event);
  }

  void finish() {
    if (finished_) return;
    finished_ = true;
    for (Stream::Goroutine* g : goroutines_.live()) {
      if (g->span.status == GStatus::Runnable) takeUnpolled(g->span.g, g->notes);
      http1_.leaveUnfinished(g->span, g->notes.input);
      plain_.leaveUnfinished(g->span);
    }
    streams_.leaveUnfinished();
    relayed_.leaveUnfinished();
  }

  // As the reader of the goroutines' spans.
  void endSpan(const Event& event, const GSpan& span, Notes& notes) {
    if (span.status == GStatus::Runnable) {
      if (span.waker == kNoG) takeUnpolled(span.g, notes);
      if (notes.queuedOn != kNoP && notes.queuedOn != event.p) polls_.noteSteal(event.t);
    } else if (span.status == GStatus::Syscall) {
      if (span.call == Call::Read || span.call == Call::Accept) notes.input.read(span.from);
      if (span.call == Call::Accept) notes.justAccepted = true;
      if (span.stack != 0) tell({span, span.stack, stacks_[span.stack], notes.input}, notes);
    } else if (event.is<ev::GReady>() && event.as<ev::GReady>().cause == ReadyCause::Netpoll) {
      polls_.notePolled(event, span.from);
      if (span.reason != WaitReason::NetWrite) notes.input.wake(event.t);
      notes.justAccepted = false;
    }
  }

  void beginSpan(const Event& event, const GSpan& span, Notes& notes) {
    const bool wokenLocally = event.is<ev::GReady>() && event.as<ev::GReady>().cause != ReadyCause::Netpoll;
    notes.queuedOn = wokenLocally || event.is<ev::GCreate>() ? event.p : kNoP;
    if (event.is<ev::GCreate>()) inheritConnection(span, notes);
    if (span.activity != Activity::None || !notes.known) return;
    http1_.exit(span.g);
    streams_.exit(span.g);
    plain_.exit(span.g);
    relayed_.exit(span.g);
  }

  // A system call is told of at its end, and all else at once.
  void seeStack(const GSpan& span, Notes& notes, NameId stack, Stream::Goroutine* woken) {
    if (span.status == GStatus::Syscall) return;
    if (woken != nullptr) woken->notes.known = true;
    tell({span, stack, stacks_[stack], notes.input, woken != nullptr ? &woken->span : nullptr}, notes);
  }

 private:
  void takeUnpolled(GId g, Notes& notes) {
    const std::optional<UnpolledTime> time = polls_.take(g);
    if (!time) return;
    notes.input.setUnpolled(*time);
    found_.add(g, *time);
  }

  void inheritConnection(const GSpan& child, Notes& notes) {
    Stream::Goroutine* parent = goroutines_.find(child.waker);
    if (parent == nullptr || !parent->notes.justAccepted) return;
    parent->notes.justAccepted = false;
    notes.input = Input::inherited(parent->notes.input.takeOneOfMany(sequence_));
    notes.known = true;
    plain_.noteAccepted(child.g);
  }

  void seeSample(const Event& event) {
    Stream::Goroutine* g = goroutines_.find(event.g);
    if (g == nullptr || g->span.status != GStatus::Running) return;
    const NameId id = event.as<ev::CpuSample>().stack;
    // A sample can fall inside any of the server's functions, where it would be taken for what they do.
    if (stacks_[id].handler != Stack::kNoFrame && !stacks_[id].traits.has(Trait::QueuesFrame))
      tell({g->span, id, stacks_[id], g->notes.input}, g->notes);
  }

  void tell(const Sighting& sighting, Notes& notes) {
    notes.known = true;
    http1_.see(sighting);
    streams_.see(sighting);
    plain_.see(sighting);
    relayed_.see(sighting);
  }

  Input* inputOf(GId id) {
    Stream::Goroutine* g = goroutines_.find(id);
    return g == nullptr ? nullptr : &g->notes.input;
  }

  Stacks stacks_;
  Stream goroutines_;
  PollWatch polls_;
  EvenSequence sequence_;
  FoundEvents found_{out};
  Http1Requests http1_{found_};
  StreamRequests streams_{found_, [this](GId g) { return inputOf(g); }};
  PlainRequests plain_{found_, stacks_};
  RelayedRequests relayed_{found_, plain_};
  bool finished_ = false;
};

RequestFinder::RequestFinder(TraceSink& next) : next_(next) {}
RequestFinder::~RequestFinder() = default;

void RequestFinder::begin(const TraceHeader& header) {
  search_ = header.source == Source::Go ? std::make_unique<Search>(header.names) : nullptr;
  next_.begin(header);
}

void RequestFinder::write(std::span<const Event> events) {
  if (search_ == nullptr) return next_.write(events);
  constexpr std::size_t kPiece = 4096;  // stays in the cache on its way to the next sink
  while (!events.empty()) {
    const std::size_t count = std::min(events.size(), kPiece);
    search_->out.clear();
    for (const Event& event : events.first(count)) search_->take(event);
    next_.write(search_->out);
    events = events.subspan(count);
  }
}

void RequestFinder::end() {
  if (search_ != nullptr) {
    search_->out.clear();
    search_->finish();
    next_.write(search_->out);
  }
  next_.end();
}

}  // namespace gmpsim
