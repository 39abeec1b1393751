// The sentences about epoll and pollDescs.
#include "report/narration/narrator.hpp"
#include "report/terms.hpp"

namespace gmpsim::narration {
namespace {

std::string readinessText(std::uint32_t bits) {
  std::string text;
  const auto add = [&](const std::string& state) {
    text = text.empty() ? state : say("list.and", "{} and {}", text, state);
  };
  if ((bits & mask::kIn) != 0) add(say("readiness.readable", "readable"));
  if ((bits & mask::kOut) != 0) add(say("readiness.writable", "writable"));
  if ((bits & (mask::kHup | mask::kReadHup)) == mask::kReadHup)
    add(say("readiness.peer_closed", "closed by its peer"));
  if ((bits & mask::kHup) != 0) add(say("readiness.hung_up", "hung up"));
  if ((bits & mask::kErr) != 0) add(say("readiness.error", "in error"));
  return text.empty() ? say("readiness.none", "not ready") : text;
}

std::string pollClause(const Narrator& narrator, const ev::Poll& poll) {
  const std::string got = poll.events == 0 ? say("count.socket_events.none", "no socket event")
                                           : counted::socketEvents(poll.events);
  switch (poll.site) {
    case PollSite::None:
      return narrator.say("event.poll.none", "{m} polls and gets {0}", got);
    case PollSite::FindRunnable:
      return narrator.say("event.poll.find_runnable",
                          "{m} polls without blocking in findRunnable, and gets {0}", got);
    case PollSite::Blocking:
      return narrator.say("event.poll.blocking", "{m}'s epoll_wait returns after {1} with {0}", got,
                          formatDuration(poll.took));
    case PollSite::GcIdle:
      return narrator.say("event.poll.gc_idle", "an idle GC worker on {m} polls and gets {0}", got);
    case PollSite::StartTheWorld:
      return narrator.say("event.poll.start_the_world", "{m} polls as it restarts the world, and gets {0}",
                          got);
    case PollSite::Sysmon:
      return narrator.say("event.poll.sysmon", "nobody has polled lately, so sysmon does, and gets {0}", got);
  }
  unknownEnumerator();
}

std::string wordName(Direction direction) {
  switch (direction) {
    case Direction::Read:
      return say("noun.word.read", "rg");
    case Direction::Write:
      return say("noun.word.write", "wg");
    case Direction::Both:
      return say("noun.word.both", "rg and wg");
  }
  unknownEnumerator();
}

// "rg goes from G8 to ready".
std::string wordClause(const Narrator& narrator, const ev::PdWord& change) {
  const auto state = [&](Word value) { return value == Word::Parked ? narrator.g : termFor(value); };
  const std::string word = wordName(change.direction);
  if (change.from == change.to)
    return narrator.say("event.word.stays", "{0} stays {1}", word, state(change.to));
  return narrator.say("event.word.changes", "{0} goes from {1} to {2}", word, state(change.from),
                      state(change.to));
}

// The same with what comes of it, for a change that is meant to end a wait.
std::string unblockClause(const Narrator& narrator, const ev::PdWord& change) {
  std::string clause = wordClause(narrator, change);
  if (change.from == Word::Parked) return narrator.say("event.word.wakes", "{0} and {g} wakes", clause);
  if (change.from == Word::Wait)
    return narrator.say("event.word.refuses_park", "{0}, which will refuse the park that is under way",
                        clause);
  if (change.to == Word::Ready)
    return narrator.say("event.word.nobody_waits", "{0}, although nobody is waiting", clause);
  return clause;
}

std::string deadlineName(Direction direction, Fd fd) {
  switch (direction) {
    case Direction::Read:
      return say("noun.deadline.read", "the read deadline of {}", fdName(fd));
    case Direction::Write:
      return say("noun.deadline.write", "the write deadline of {}", fdName(fd));
    case Direction::Both:
      return say("noun.deadline.both", "the read and write deadline of {}", fdName(fd));
  }
  unknownEnumerator();
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::PollInit& /*init*/) {
  return narrator.say("event.poll_init",
                      "{m} creates the epoll instance, and the eventfd that can interrupt it");
}

std::string tell(const Narrator& narrator, const ev::PollBlock& block) {
  if (block.timeoutMs < 0)
    return narrator.say("event.poll_block.for_ever",
                        "{m} blocks in epoll_wait, with no timeout as no timer is set");
  if (block.until == 0)
    return narrator.say("event.poll_block.timeout", "{m} blocks in epoll_wait for up to {0} ms",
                        block.timeoutMs);
  return narrator.say("event.poll_block.until_timer",
                      "{m} blocks in epoll_wait for up to {0} ms; the next timer is at {1}", block.timeoutMs,
                      formatInstant(block.until));
}

std::string tell(const Narrator& narrator, const ev::Poll& poll) {
  std::string text = pollClause(narrator, poll);
  if (poll.sawBreak) text = narrator.say("event.poll.saw_break", "{0}; netpollBreak was called", text);
  if (poll.interrupted) text = narrator.say("event.poll.interrupted", "{0}; a signal interrupted it", text);
  return text;
}

std::string tell(const Narrator& narrator, const ev::PollEvent& polled) {
  const std::string readiness = readinessText(polled.mask);
  if (polled.accepted)
    return narrator.say("event.poll_event.accepted", "epoll reports that {0} is {1}", fdName(polled.fd),
                        readiness);
  return narrator.say("event.poll_event.stale",
                      "epoll reports that {0} is {1}, but tag {2} is from an earlier use of pollDesc {3}, so "
                      "the event is dropped",
                      fdName(polled.fd), readiness, polled.tag, polled.pd);
}

std::string tell(const Narrator& narrator, const ev::PollBreak& wake) {
  if (wake.sent)
    return narrator.say("event.poll_break.sent", "{m} writes to the eventfd, to interrupt the blocking poll");
  return narrator.say("event.poll_break.pending",
                      "{m} would interrupt the blocking poll, but that is already on its way");
}

std::string tell(const Narrator& narrator, const ev::PdOpen& open) {
  const std::string fd = fdName(open.fd);
  const std::string pd =
      open.reused ? say("noun.used_poll_desc", "the used pollDesc {} (fdseq {})", open.pd, open.seq)
                  : say("noun.new_poll_desc", "the new pollDesc {} (fdseq {})", open.pd, open.seq);
  switch (open.role) {
    case SocketRole::Listener:
      return narrator.say("event.pd_open.listener", "{0}, a listener, gets {1} and joins epoll", fd, pd);
    case SocketRole::Accepted:
      return narrator.say("event.pd_open.accepted", "{0}, an accepted connection, gets {1} and joins epoll",
                          fd, pd);
    case SocketRole::Dialed:
      return narrator.say("event.pd_open.dialed", "{0}, a dialled connection, gets {1} and joins epoll", fd,
                          pd);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::PdWord& change) {
  const std::string fd = fdName(change.fd);
  const bool unblocks = change.cause == WordCause::Io || change.cause == WordCause::Deadline ||
                        change.cause == WordCause::Close;
  const std::string clause = unblocks ? unblockClause(narrator, change) : wordClause(narrator, change);
  const std::string ready = readinessText(change.direction == Direction::Read ? mask::kIn : mask::kOut);
  switch (change.cause) {
    case WordCause::Open:
      return narrator.say("event.word.open", "{0} is opened, so {1}", fd, clause);
    case WordCause::Reset:
      return narrator.say("event.word.reset", "{g} begins new I/O on {0}, so {1}", fd, clause);
    case WordCause::Consume:
      return narrator.say(
          "event.word.consume",
          "{g} finds that {0} has become {2} meanwhile, so {1} and it tries again without parking", fd,
          clause, ready);
    case WordCause::Announce:
      return narrator.say("event.word.announce", "{g} announces that it will wait for {0}: {1}", fd, clause);
    case WordCause::Commit:
      if (change.to == Word::Parked)
        return narrator.say("event.word.commit", "{g} is off its thread and commits its park on {0}: {1}", fd,
                            clause);
      return narrator.say("event.word.commit_fails",
                          "{g} cannot commit its park on {0}, as a wake-up came first: {1}", fd, clause);
    case WordCause::Resume:
      return narrator.say("event.word.resume", "{g} is done waiting for {0}, so {1}", fd, clause);
    case WordCause::Io:
      return narrator.say("event.word.io", "{0} is {2}, so {1}", fd, clause, ready);
    case WordCause::Deadline:
      return narrator.say("event.word.deadline", "the deadline of {0} has passed, so {1}", fd, clause);
    case WordCause::Close:
      return narrator.say("event.word.close", "{0} is being closed, so {1}", fd, clause);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::PdDeadline& deadline) {
  const std::string name = deadlineName(deadline.direction, deadline.fd);
  switch (deadline.op) {
    case DeadlineOp::Set:
      return narrator.say("event.deadline.set", "{g} sets {0} to {1}", name, formatInstant(deadline.when));
    case DeadlineOp::Cleared:
      return narrator.say("event.deadline.cleared", "{g} clears {0}", name);
    case DeadlineOp::Expired:
      return narrator.say("event.deadline.expired", "{0} expires; such calls fail until a new one is set",
                          name);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::PdEvict& evict) {
  return narrator.say("event.pd_evict", "{g} marks {0} as closing, so every wait on it fails",
                      fdName(evict.fd));
}

std::string tell(const Narrator& narrator, const ev::PdFree& freed) {
  return narrator.say("event.pd_free",
                      "{0} leaves epoll, and pollDesc {1} goes back to the cache with fdseq {2}",
                      fdName(freed.fd), freed.pd, freed.seq);
}

std::string tell(const Narrator& narrator, const ev::ReadyList& list) {
  switch (list.op) {
    case ReadyListOp::Queued:
      return narrator.say("event.ready_list.queued",
                          "the kernel puts {0} on epoll's ready list, where it waits to be polled",
                          fdName(list.fd));
    case ReadyListOp::Harvested:
      return narrator.say("event.ready_list.harvested", "epoll_wait takes {0} off the ready list",
                          fdName(list.fd));
    case ReadyListOp::Dropped:
      return narrator.say("event.ready_list.dropped", "the kernel drops {0} from epoll's ready list",
                          fdName(list.fd));
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::FdLevel& level) {
  return narrator.say("event.fd_level", "in the kernel, {0} is {1}", fdName(level.fd),
                      readinessText(level.mask));
}

}  // namespace gmpsim::narration
