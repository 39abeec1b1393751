// The sentences about epoll and pollDescs.
#include "report/narration/phrases.hpp"

namespace gmpsim::phrases {
namespace {

std::string readinessText(std::uint32_t bits) {
  std::string text;
  const auto add = [&](std::uint32_t bit, const char* word) {
    if ((bits & bit) != 0) (text += text.empty() ? "" : " and ") += word;
  };
  add(mask::kIn, "readable");
  add(mask::kOut, "writable");
  add((bits & mask::kHup) != 0 ? 0 : mask::kReadHup, "closed by its peer");
  add(mask::kHup, "hung up");
  add(mask::kErr, "in error");
  return text.empty() ? "not ready" : text;
}

}  // namespace

std::string tell(const Scene& scene, const ev::PollInit& /*init*/) {
  return scene.say("{m} creates the epoll instance, and the eventfd that can interrupt it");
}

std::string tell(const Scene& scene, const ev::PollBlock& block) {
  if (block.timeoutMs < 0) return scene.say("{m} blocks in epoll_wait, with no timeout as no timer is set");
  return scene.say("{m} blocks in epoll_wait for up to {0} ms{1}", block.timeoutMs,
                   block.until == 0 ? "" : "; the next timer is at " + formatInstant(block.until));
}

std::string tell(const Scene& scene, const ev::Poll& poll) {
  const std::string got = poll.events == 0 ? "no socket event" : counted(poll.events, "socket event");
  const char* what =
      textFor(poll.site, "{m} polls and gets {0}", "{m} polls without blocking in findRunnable, and gets {0}",
              "{m}'s epoll_wait returns after {1} with {0}", "an idle GC worker on {m} polls and gets {0}",
              "{m} polls as it restarts the world, and gets {0}",
              "nobody has polled lately, so sysmon does, and gets {0}");
  return scene.say(what, got, formatDuration(poll.took)) +
         (poll.sawBreak ? "; netpollBreak was called" : "") +
         (poll.interrupted ? "; a signal interrupted it" : "");
}

std::string tell(const Scene& scene, const ev::PollEvent& polled) {
  return scene.say(polled.accepted ? "epoll reports that {0} is {1}"
                                   : "epoll reports that {0} is {1}, but tag {2} is from an earlier use of "
                                     "pollDesc {3}, so the event is dropped",
                   fdName(polled.fd), readinessText(polled.mask), polled.tag, polled.pd);
}

std::string tell(const Scene& scene, const ev::PollBreak& wake) {
  return scene.say(wake.sent ? "{m} writes to the eventfd, to interrupt the blocking poll"
                             : "{m} would interrupt the blocking poll, but that is already on its way");
}

std::string tell(const Scene& scene, const ev::PdOpen& open) {
  return scene.say("{0}, {1}, gets {2} pollDesc {3} (fdseq {4}) and joins epoll", fdName(open.fd),
                   textFor(open.role, "a listener", "an accepted connection", "a dialled connection"),
                   open.reused ? "the used" : "the new", open.pd, open.seq);
}

std::string tell(const Scene& scene, const ev::PdWord& change) {
  const bool reading = change.direction == Direction::Read;
  const char* word = textFor(change.direction, "rg", "wg", "rg and wg");
  const auto state = [&](Word value) { return value == Word::Parked ? scene.g : nameOf(value); };
  const std::string move = change.from == change.to ? fmt::format("{} stays {}", word, state(change.to))
                                                    : fmt::format("{} goes from {} to {}", word,
                                                                  state(change.from), state(change.to));
  const char* effect = change.from == Word::Parked ? " and {g} wakes"
                       : change.from == Word::Wait ? ", which will refuse the park that is under way"
                       : change.to == Word::Ready  ? ", although nobody is waiting"
                                                   : "";
  const char* what =
      textFor(change.cause, "{0} is opened, so {1}", "{g} begins new I/O on {0}, so {1}",
              "{g} finds that {0} has become {2} meanwhile, so {1} and it tries again without parking",
              "{g} announces that it will wait for {0}: {1}",
              change.to == Word::Parked ? "{g} is off its thread and commits its park on {0}: {1}"
                                        : "{g} cannot commit its park on {0}, as a wake-up came first: {1}",
              "{g} is done waiting for {0}, so {1}", "{0} is {2}, so {1}{3}",
              "the deadline of {0} has passed, so {1}{3}", "{0} is being closed, so {1}{3}");
  return scene.say(what, fdName(change.fd), move, reading ? "readable" : "writable", scene.say(effect));
}

std::string tell(const Scene& scene, const ev::PdDeadline& deadline) {
  return scene.say(
      textFor(deadline.op, "{g} sets the {1} deadline of {0} to {2}", "{g} clears the {1} deadline of {0}",
              "the {1} deadline of {0} expires; such calls fail until a new one is set"),
      fdName(deadline.fd), textFor(deadline.direction, "read", "write", "read and write"),
      formatInstant(deadline.when));
}

std::string tell(const Scene& scene, const ev::PdEvict& evict) {
  return scene.say("{g} marks {0} as closing, so every wait on it fails", fdName(evict.fd));
}

std::string tell(const Scene& scene, const ev::PdFree& freed) {
  return scene.say("{0} leaves epoll, and pollDesc {1} goes back to the cache with fdseq {2}",
                   fdName(freed.fd), freed.pd, freed.seq);
}

std::string tell(const Scene& scene, const ev::ReadyList& list) {
  return scene.say(
      textFor(list.op, "the kernel puts {0} on epoll's ready list, where it waits to be polled",
              "epoll_wait takes {0} off the ready list", "the kernel drops {0} from epoll's ready list"),
      fdName(list.fd));
}

std::string tell(const Scene& scene, const ev::FdLevel& level) {
  return scene.say("in the kernel, {0} is {1}", fdName(level.fd), readinessText(level.mask));
}

}  // namespace gmpsim::phrases
