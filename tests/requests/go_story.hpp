// Writes by hand what the importer would make of a Go program, a microsecond an event, and finds its
// requests.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/recorder.hpp"
#include "analysis/requests/request_finder.hpp"

template <>
struct doctest::StringMaker<std::vector<std::string>> {
  static String convert(const std::vector<std::string>& texts) {
    std::string all;
    for (const std::string& text : texts) all += "[" + text + "]";
    return all.c_str();
  }
};

namespace gmpsim::test {

// Innermost first, each "function line" or just "function".
using Frames = std::vector<std::string>;

inline Frames operator+(Frames inner, const Frames& outer) {
  inner.insert(inner.end(), outer.begin(), outer.end());
  return inner;
}

// Each goroutine has a thread and a P to itself.
class GoStory {
 public:
  GoStory() { trace_.header.source = Source::Go; }

  // It was waiting at that stack when the trace began.
  GoStory& existing(GId g, const Frames& frames, WaitReason reason = WaitReason::NetRead) {
    add(g, ev::GExisting{GRole::User, GStatus::Waiting, nameOf(frames.back())});
    add(g, ev::GWaiting{reason});
    return add(g, stack(frames));
  }
  GoStory& start(GId parent, GId child, const std::string& name, const Frames& frames) {
    trace_.events.push_back(
        Event::make(now_, idOf(parent), idOf(parent), child, ev::GCreate{GRole::User, parent, nameOf(name)}));
    return add(parent, stack(frames)).run(child);
  }
  // Its thread has just run out of work, so no time is unpolled.
  GoStory& polled(GId g) {
    add(g, ev::PState{PStatus::Running, PStatus::Idle, PCause::NoWork});
    return add(g, ev::GReady{ReadyCause::Netpoll}).run(g);
  }
  GoStory& timer(GId g) { return add(g, ev::GReady{ReadyCause::Timer}).run(g); }
  GoStory& wake(GId waker, GId g, const Frames& frames) {
    trace_.events.push_back(Event::make(now_, idOf(waker), idOf(waker), g,
                                        ev::GReady{ReadyCause::Channel, PollSite::None, waker}));
    return add(waker, stack(frames)).run(g);
  }
  GoStory& call(GId g, Call call, const Frames& frames) {
    add(g, ev::GSyscall{call, kNoFd}).add(g, stack(frames)).pass(kMicrosecond);
    return add(g, ev::GSysret{call, kNoFd});
  }
  GoStory& read(GId g, const Frames& frames) { return call(g, Call::Read, frames); }
  GoStory& write(GId g, const Frames& frames) { return call(g, Call::Write, frames); }
  GoStory& park(GId g, WaitReason reason, const Frames& frames) {
    return add(g, ev::GPark{reason, kNoFd}).add(g, stack(frames));
  }
  // A read that finds nothing.
  GoStory& await(GId g, const Frames& frames) { return read(g, frames).park(g, WaitReason::NetRead, frames); }
  GoStory& exit(GId g) { return add(g, ev::GExit{}); }
  GoStory& pass(Duration time) {
    now_ += time;
    return *this;
  }

  [[nodiscard]] History history() const {
    Trace whole = trace_;
    whole.events.push_back(Event::outside(now_, ev::RunEnd{Outcome::Finished, EndReason::EndOfTrace}));
    HistorySink sink;
    RequestFinder finder(sink);
    whole.sendTo(finder);
    return std::move(sink.history);
  }

  // "main.list completed 5", with the latency in whole milliseconds.
  [[nodiscard]] std::vector<std::string> requests() const {
    const History found = history();
    std::vector<std::string> all;
    for (const Subject& request : found.requests)
      all.push_back(groupName(found, request) + " " + gmpsim::nameOf(request.ending) + " " +
                    std::to_string(request.latency / kMillisecond));
    return all;
  }

 private:
  static std::uint16_t idOf(GId g) { return static_cast<std::uint16_t>(g); }

  template <class Fields>
  GoStory& add(GId g, const Fields& fields) {
    trace_.events.push_back(Event::make(now_, idOf(g), idOf(g), g, fields));
    return *this;
  }
  GoStory& run(GId g) {
    pass(kMicrosecond).add(g, ev::GRun{});
    return pass(kMicrosecond);
  }
  NameId nameOf(const std::string& frame) {
    return trace_.header.names.intern(frame.substr(0, frame.find(' ')));
  }
  ev::GStack stack(const Frames& frames) {
    std::string text;
    for (const std::string& frame : frames) {
      const std::size_t space = frame.find(' ');
      text += (text.empty() ? "" : "\n") + frame.substr(0, space) +
              " app.go:" + (space == std::string::npos ? "1" : frame.substr(space + 1));
    }
    return {trace_.header.names.intern(text)};
  }

  Trace trace_;
  Time now_ = kMillisecond;
};

}  // namespace gmpsim::test
