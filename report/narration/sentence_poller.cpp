// The sentences about polls and pollDescs. Where the pollers differ, epoll's are here.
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

std::string readySockets(std::uint64_t count) {
  if (count == 0) return say("count.ready_sockets.none", "no ready socket");
  if (count == 1) return say("count.ready_sockets.one", "1 ready socket");
  return say("count.ready_sockets.many", "{} ready sockets", counted::number(count));
}

std::string completionCount(std::uint64_t count) {
  if (count == 0) return say("count.completions.none", "no completion");
  if (count == 1) return say("count.completions.one", "1 completion");
  return say("count.completions.many", "{} completions", counted::number(count));
}

// kqueue may report one socket twice.
std::string filterEventCount(std::uint64_t count) {
  if (count == 0) return say("count.filter_events.none", "no event");
  if (count == 1) return say("count.filter_events.one", "1 event");
  return say("count.filter_events.many", "{} events", counted::number(count));
}

std::string harvestText(PollerKind poller, std::uint64_t count) {
  if (reportsCompletions(poller)) return completionCount(count);
  return poller == PollerKind::Kqueue ? filterEventCount(count) : readySockets(count);
}

std::string pollClause(const Narrator& narrator, const ev::Poll& poll) {
  const std::string got = harvestText(narrator.poller(), poll.events);
  if (std::string own = otherPollerPoll(narrator, poll, got); !own.empty()) return own;
  switch (poll.site) {
    case PollSite::None:
      return narrator.say("event.poll.none", "{m} calls {wait}, and gets {0}", got);
    case PollSite::FindRunnable:
      return narrator.say("event.poll.find_runnable",
                          "{m} finds the run queues empty, so it calls {wait} without blocking, and gets {0}",
                          got);
    case PollSite::Blocking:
      return narrator.say("event.poll.blocking", "{m}'s {wait} returns after {1} with {0}", got,
                          formatDuration(poll.took));
    case PollSite::GcIdle:
      return narrator.say("event.poll.gc_idle",
                          "the GC is using {m}'s idle time, and checks for real work: it calls {wait} "
                          "without blocking, and gets {0}",
                          got);
    case PollSite::StartTheWorld:
      return narrator.say("event.poll.start_the_world",
                          "before it restarts the world, {m} calls {wait} without blocking, and gets {0}",
                          got);
    case PollSite::Sysmon:
      return narrator.say("event.poll.sysmon",
                          "no thread has waited for the network lately, so sysmon calls {wait} without "
                          "blocking, and gets {0}",
                          got);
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

// "rg goes from G8 to pdReady".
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
    return narrator.say("event.word.refuses_park",
                        "{0}, and the goroutine that was about to park no longer needs to", clause);
  if (change.to == Word::Ready)
    return narrator.say("event.word.nobody_waits", "{0}, which stores the event, as nobody is waiting for it",
                        clause);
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

std::string socketName(SocketRole role, Fd fd) {
  switch (role) {
    case SocketRole::Listener:
      return say("noun.socket.listener", "the listener {}", fdName(fd));
    case SocketRole::Accepted:
      return say("noun.socket.accepted", "the accepted connection {}", fdName(fd));
    case SocketRole::Dialed:
      return say("noun.socket.dialed", "the dialled connection {}", fdName(fd));
  }
  unknownEnumerator();
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::PollInit& /*init*/) {
  if (narrator.poller() != PollerKind::Epoll) return otherPollerInit(narrator);
  return narrator.say("event.poll_init",
                      "{m} calls epoll_create, once for the whole process, and adds an eventfd with which a "
                      "wait can be cut short");
}

std::string tell(const Narrator& narrator, const ev::PollBlock& block) {
  if (std::string own = otherPollerBlock(narrator, block); !own.empty()) return own;
  if (block.timeoutMs < 0)
    return narrator.say("event.poll_block.for_ever",
                        "{m} blocks in {wait} and uses no CPU; no timer is set, so it has no timeout");
  if (block.until == 0)
    return narrator.say("event.poll_block.timeout", "{m} blocks in {wait} for up to {0} ms", block.timeoutMs);
  return narrator.say("event.poll_block.until_timer",
                      "{m} blocks in {wait} for up to {0} ms, so as to be back for the next timer",
                      block.timeoutMs);
}

std::string tell(const Narrator& narrator, const ev::Poll& poll) {
  std::string text = pollClause(narrator, poll);
  if (poll.sawBreak && narrator.poller() == PollerKind::Poll)
    text =
        narrator.say("event.poll.saw_pipe", "{0}; the pipe has a byte, which asks for an early return", text);
  else if (poll.sawBreak)
    text = narrator.say("event.poll.saw_break", "{0}; netpollBreak has asked for an early return", text);
  if (poll.interrupted) text = narrator.say("event.poll.interrupted", "{0}; a signal interrupted it", text);
  return text;
}

std::string tell(const Narrator& narrator, const ev::PollEvent& polled) {
  const std::string readiness = readinessText(polled.mask);
  if (polled.accepted && narrator.poller() != PollerKind::Epoll)
    return otherPollerEvent(narrator, polled, readiness);
  if (polled.accepted)
    return narrator.say("event.poll_event.accepted", "{wait} reports that {0} is {1}", fdName(polled.fd),
                        readiness);
  return narrator.say(
      "event.poll_event.stale",
      "{wait} reports that {0} is {1}, but that socket has been closed since, so the event is dropped",
      fdName(polled.fd), readiness);
}

std::string tell(const Narrator& narrator, const ev::PollBreak& wake) {
  if (wake.sent && narrator.poller() != PollerKind::Epoll) return otherPollerBreak(narrator);
  if (wake.sent)
    return narrator.say("event.poll_break.sent",
                        "{m} writes to the eventfd, so that the thread in {wait} returns and does not "
                        "sleep past a timer");
  return narrator.say("event.poll_break.pending",
                      "{m} would wake the thread in {wait}, but that has been asked for already");
}

std::string tell(const Narrator& narrator, const ev::PdOpen& open) {
  const std::string socket = socketName(open.role, open.fd);
  const std::string pd = open.reused ? say("noun.used_poll_desc", "a used pollDesc from the pollCache")
                                     : say("noun.new_poll_desc", "a fresh pollDesc");
  if (narrator.header.policy.ioModel != IoModel::Netpoll || narrator.poller() == PollerKind::Poll)
    return narrator.say("event.pd_open.plain", "{0} gets {1}", socket, pd);
  if (narrator.poller() != PollerKind::Epoll) return otherPollerOpen(narrator, socket, pd);
  if (narrator.header.policy.trigger == Trigger::Level)
    return narrator.say("event.pd_open.level",
                        "{0} gets {1}, and epoll_ctl adds it to epoll, level-triggered", socket, pd);
  return narrator.say("event.pd_open.edge",
                      "{0} gets {1}, and epoll_ctl adds it to epoll, edge-triggered (EPOLLET)", socket, pd);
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
      return narrator.say("event.word.reset",
                          "{g} is about to try {0} afresh, and needs no stored event: {1}", fd, clause);
    case WordCause::Consume:
      if (narrator.completes())
        return narrator.say("event.word.consume_completion",
                            "{g} was going to wait, but its operation on {0} has completed meanwhile, so {1} "
                            "and it does not park",
                            fd, clause);
      return narrator.say("event.word.consume",
                          "{g} was going to wait, but {0} has become {2} meanwhile, so {1} and it tries "
                          "again without parking",
                          fd, clause, ready);
    case WordCause::Announce:
      return narrator.say("event.word.announce",
                          "{g} must wait for {0}, and notes in the pollDesc that it is about to park: {1}",
                          fd, clause);
    case WordCause::Commit:
      if (change.to == Word::Parked)
        return narrator.say("event.word.commit",
                            "{g} is stored in the pollDesc of {0}, where a poll will find it: {1}", fd,
                            clause);
      return narrator.say("event.word.commit_fails",
                          "{g} does not stay parked on {0} after all, because its wake-up came first: {1}",
                          fd, clause);
    case WordCause::Resume:
      return narrator.say("event.word.resume", "{g} is done waiting for {0}, so {1}", fd, clause);
    case WordCause::Io:
      if (narrator.completes())
        return narrator.say("event.word.completion", "the operation on {0} has completed, so {1}", fd,
                            clause);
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
  if (narrator.header.policy.ioModel != IoModel::Netpoll || narrator.poller() != PollerKind::Epoll)
    return narrator.say("event.pd_free.plain",
                        "the pollDesc of {0} goes back to the pollCache for the next socket",
                        fdName(freed.fd));
  return narrator.say(
      "event.pd_free",
      "epoll_ctl removes {0} from epoll, and its pollDesc goes back to the pollCache for the next socket",
      fdName(freed.fd));
}

std::string tell(const Narrator& narrator, const ev::ReadyList& list) {
  switch (list.op) {
    case ReadyListOp::Queued:
      return narrator.say(
          "event.ready_list.queued",
          "{0} is ready, so the kernel puts it on epoll's ready list, for epoll_wait to report",
          fdName(list.fd));
    case ReadyListOp::Harvested:
      return narrator.say("event.ready_list.harvested", "epoll_wait takes {0} off the ready list",
                          fdName(list.fd));
    case ReadyListOp::Dropped:
      return narrator.say(
          "event.ready_list.dropped",
          "the kernel drops {0} from epoll's ready list, as it is no longer ready or is being closed",
          fdName(list.fd));
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::FdLevel& level) {
  return narrator.say("event.fd_level", "in the kernel, {0} is {1}", fdName(level.fd),
                      readinessText(level.mask));
}

}  // namespace gmpsim::narration
