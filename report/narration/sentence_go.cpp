// The events that only a Go trace has.
#include "analysis/stacks/stacks.hpp"
#include "report/blame_text.hpp"
#include "report/narration/narrator.hpp"
#include "report/wall_clock.hpp"

namespace gmpsim::narration {
namespace {

std::string frameText(const Frame& frame) {
  return printable(frame.file.empty() ? std::string(frame.function)
                                      : fmt::format("{} {}:{}", frame.function, frame.file, frame.line));
}

// "main.get a.go:7 (in sync.(*Mutex).Lock), called by main.list a.go:20". The frames of Go's own library
// between the two say little, and there may be ten of them.
std::string stackText(const Names& names, NameId id) {
  const Stack stack = parseStack(names[id]);
  const Frame* place = stack.place();
  if (place == nullptr) return say("stack.unknown", "an unknown function");
  std::string text = frameText(*place);
  if (place != stack.frames.data())
    text = say("stack.inside", "{} (in {})", text, printable(stack.frames.front().function));
  if (place == &stack.frames.back()) return text;
  return say("stack.called_by", "{}, called by {}", text, frameText(place[1]));
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::GStack& stack) {
  return narrator.say("event.stack", "{g} is in {0}", stackText(narrator.header.names, stack.stack));
}

std::string tell(const Narrator& narrator, const ev::CpuSample& sample) {
  return narrator.say("event.cpu_sample", "the CPU profiler finds {m} in {0}",
                      stackText(narrator.header.names, sample.stack));
}

std::string tell(const Narrator& narrator, const ev::GNamed& named) {
  return narrator.say("event.named", "{g} turns out to be {0}", narrator.quoted(named.name));
}

std::string tell(const Narrator& narrator, const ev::GWaiting& waiting) {
  return narrator.say("event.waiting", "{g} has been waiting for {0} since before the trace",
                      awaitedText(narrator.header.names, waiting.reason, 0));
}

std::string tell(const Narrator& narrator, const ev::TaskBegin& task) {
  if (task.parent == 0)
    return narrator.say("event.task_begin", "{g} begins task {0}, {1}", task.task,
                        narrator.quoted(task.label));
  return narrator.say("event.subtask_begin", "{g} begins task {0}, {1}, as a part of task {2}", task.task,
                      narrator.quoted(task.label), task.parent);
}

std::string tell(const Narrator& narrator, const ev::TaskEnd& task) {
  return narrator.say("event.task_end", "{g} ends task {0}, {1}, after {2}", task.task,
                      narrator.quoted(task.label), formatDuration(task.duration));
}

std::string tell(const Narrator& narrator, const ev::WallClock& clock) {
  return narrator.say("event.wall_clock", "the time of day is {0}",
                      wallClockText(static_cast<std::int64_t>(clock.unixNanos)));
}

std::string tell(const Narrator& narrator, const ev::ThreadId& thread) {
  return narrator.say("event.thread_id", "{m} is the kernel's thread {0}", thread.tid);
}

std::string tell(const Narrator& narrator, const ev::Unpolled& unpolled) {
  return narrator.say("event.unpolled",
                      "{g}'s socket had been ready for about {0}, and at most {1}, when it was polled",
                      formatDuration(unpolled.estimate), formatDuration(unpolled.most));
}

std::string tell(const Narrator& narrator, const ev::ServedArrival& arrival) {
  return narrator.say("event.served_arrival",
                      "the next request had arrived about {0}, and at most {1}, before the trace shows it",
                      formatDuration(arrival.estimate), formatDuration(arrival.most));
}

std::string tell(const Narrator& narrator, const ev::ServedHandler& handler) {
  return narrator.say("event.served_handler",
                      "{0} passed the next request's reply on to {g}, {1} before its end",
                      gName(handler.handler), formatDuration(handler.before));
}

std::string tell(const Narrator& narrator, const ev::Served& served) {
  const Names& names = narrator.header.names;
  const std::string handler = served.handler == 0 ? say("event.served.unknown_handler", "an unknown handler")
                                                  : printable(handlerName(names[served.handler]));
  const std::string latency = formatDuration(served.latency);
  switch (served.ending) {
    case Ending::Completed:
      return narrator.say("event.served", "{g} has answered a request for {0} in {1}", handler, latency);
    case Ending::Failed:
      return narrator.say("event.served.failed", "a request for {0} has ended with no reply, after {1}",
                          handler, latency);
    case Ending::Unfinished:
      return narrator.say("event.served.unfinished", "a request for {0} is still with {g} after {1}", handler,
                          latency);
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
