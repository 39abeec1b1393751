#include "tests/fidelity/tool/punctual.hpp"

namespace gmpsim::fidelity {

void PunctualSummarizer::write(std::span<const Event> events) {
  for (Event event : events) {
    if (event.is<ev::RequestStart>()) {
      const auto start = event.as<ev::RequestStart>();
      // A network's delay runs from the planned time, so it has taken the lateness in already.
      lateness_[start.connection].push_back(scenario_.clients[start.group].hasDelay() ? 0 : start.late);
    } else if (event.is<ev::RequestDone>()) {
      auto done = event.as<ev::RequestDone>();
      std::deque<Duration>& waiting = lateness_[done.connection];
      done.latency -= waiting.front();
      waiting.pop_front();
      event = Event::outside(event.t, done);
    }
    summarizer_.write({&event, 1});
  }
}

}  // namespace gmpsim::fidelity
