// The exact values behind an event, which would make its sentence hard to read.
#include <array>
#include <vector>

#include "report/narration/narrator.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim {
namespace {

using Details = std::vector<std::string>;

// "EPOLLIN|EPOLLOUT".
std::string epollMaskText(std::uint32_t bits) {
  constexpr std::array<std::pair<std::uint32_t, std::string_view>, 5> kNames{
      {{mask::kIn, "EPOLLIN"},
       {mask::kOut, "EPOLLOUT"},
       {mask::kErr, "EPOLLERR"},
       {mask::kHup, "EPOLLHUP"},
       {mask::kReadHup, "EPOLLRDHUP"}}};
  std::string text;
  for (const auto& [bit, name] : kNames) {
    if ((bits & bit) != 0) text.append(text.empty() ? "" : "|").append(name);
  }
  return text.empty() ? "0" : text;
}

std::string eventsDetail(const std::string& bits) { return say("detail.events", "events = {}", bits); }
std::string pollDescDetail(std::uint64_t pd) { return say("detail.poll_desc", "pollDesc {}", pd); }
std::string fdSequenceDetail(std::uint64_t seq) { return say("detail.fdseq", "fdseq = {}", seq); }

std::string whyNoPoll(const ev::Find& find) {
  if (find.polled) return say("find.poll.empty", "netpoll woke nobody");
  if (!find.pollerExists) return say("find.poll.no_poller", "there is no poller yet");
  if (find.waiters == 0) return say("find.poll.no_waiter", "no goroutine waits for the network");
  if (find.pollerBlocked) return say("find.poll.other_blocked", "another M is blocked in the poller");
  return say("find.poll.other_polling", "another M is polling");
}

// What a pass that got to the end of the search has tried.
Details fruitlessSearch(const ev::Find& find) {
  const std::string stealing = find.searched
                                   ? say("find.search.nothing_to_steal", "nothing to steal")
                                   : say("find.search.enough_spinning", "no stealing, with {} and {}",
                                         counted::spinningMs(find.spinning), counted::idlePs(find.idle));
  Details tried{say("find.search.queues_empty", "the run queues are empty"), whyNoPoll(find), stealing};
  if (find.waiters > 0) tried.push_back(counted::networkWaiters(find.waiters));
  return tried;
}

Details findDetails(const ev::Find& find, std::int64_t fairnessPeriod) {
  const auto queued = [&find] { return say("detail.global", "{} in the global run queue", find.global); };
  switch (find.outcome) {
    case FindOutcome::Fairness:
      return {say("detail.fairness", "tick {} is a multiple of {}", find.tick, fairnessPeriod), queued()};
    case FindOutcome::Runnext:
    case FindOutcome::Ring:
      return {say("detail.tick", "tick {}", find.tick)};
    case FindOutcome::Global:
    case FindOutcome::GlobalLocked:
    case FindOutcome::RecheckGlobal:
      return {queued()};
    case FindOutcome::Netpoll:
      return {counted::networkWaiters(find.waiters)};
    case FindOutcome::Stolen:
      return {whyNoPoll(find)};
    case FindOutcome::NeedSpinning:
      return {say("detail.need_spinning", "needspinning is set")};
    case FindOutcome::IdleGcWorker:
    case FindOutcome::BlockInPoller:
    case FindOutcome::Park:
      return fruitlessSearch(find);
    default:
      return {};
  }
}

Details stealDetails(const ev::Steal& steal) {
  if (steal.result == StealResult::WorldStop || steal.visits == 0) return {};
  const std::string visits =
      say("detail.steal.visits", "visits to other Ps: {}", counted::number(steal.visits));
  if (steal.result == StealResult::Nothing) return {visits};
  return {say("detail.steal.round", "round {} of {}", steal.round, kStealRounds), visits};
}

Details spinDetails(const ev::MSpin& spin) {
  if (spin.cause != SpinCause::Search) return {};
  return {counted::spinningMs(spin.spinning), counted::idlePs(spin.idle),
          say("detail.spin.rule", "an M may start to spin while 2 × spinning Ms < busy Ps")};
}

Details retakeDetails(const ev::Retake& retake, Source source) {
  if (retake.by != Requester::Sysmon || source == Source::Go) return {};
  return {say("detail.retake.spare", "spinning Ms + idle Ps = {}", retake.spare)};
}

Details openDetails(const ev::PdOpen& open, const Policy& policy) {
  Details details{pollDescDetail(open.pd), fdSequenceDetail(open.seq)};
  const std::string watched = epollMaskText(mask::kIn | mask::kOut | mask::kReadHup);
  if (policy.poller == PollerKind::Epoll && policy.ioModel == IoModel::Netpoll)
    details.push_back(eventsDetail(policy.trigger == Trigger::Edge ? watched + "|EPOLLET" : watched));
  return details;
}

Details pollEventDetails(const ev::PollEvent& polled, PollerKind poller) {
  const std::string tag = say("detail.tag", "tagged with fdseq {}", polled.tag);
  if (poller == PollerKind::Epoll)
    return {eventsDetail(epollMaskText(polled.mask)), pollDescDetail(polled.pd), tag};
  if (poller == PollerKind::Kqueue) return {pollDescDetail(polled.pd), tag};
  return {pollDescDetail(polled.pd)};  // these have no stale events, and Go gives them no tag
}

Details timerDetails(const ev::Timer& timer) {
  if (timer.timer == TimerKind::Sleep || timer.timer == TimerKind::Select) return {};
  return {pollDescDetail(timer.pd)};
}

Details detailsOf(const Event& event, const TraceHeader& header) {
  switch (event.kind()) {
    case Kind::Find:
      return findDetails(event.as<ev::Find>(), header.policy.fairnessPeriod);
    case Kind::Steal:
      return stealDetails(event.as<ev::Steal>());
    case Kind::MSpin:
      return spinDetails(event.as<ev::MSpin>());
    case Kind::Retake:
      return retakeDetails(event.as<ev::Retake>(), header.source);
    case Kind::PdOpen:
      return openDetails(event.as<ev::PdOpen>(), header.policy);
    case Kind::PollEvent:
      return pollEventDetails(event.as<ev::PollEvent>(), header.policy.poller);
    case Kind::Timer:
      return timerDetails(event.as<ev::Timer>());
    case Kind::PdFree:
      return {pollDescDetail(event.as<ev::PdFree>().pd), fdSequenceDetail(event.as<ev::PdFree>().seq)};
    case Kind::Mark:
      return {say("detail.mark", "index {}", event.as<ev::Mark>().index)};
    case Kind::GRun:
      if (!event.as<ev::GRun>().inherit) return {};
      return {say("detail.inherits", "in what is left of the time slice")};
    case Kind::MStart:
      if (!event.as<ev::MStart>().spinning) return {};
      return {say("detail.starts_spinning", "it counts as spinning from now")};
    case Kind::Batch:
      if (event.as<ev::Batch>().cause != MoveCause::Inject) return {};
      return {counted::idlePs(event.as<ev::Batch>().seen)};
    case Kind::PollBlock:
      if (event.as<ev::PollBlock>().until == 0) return {};
      return {say("detail.next_timer", "the next timer is at {}",
                  formatInstant(event.as<ev::PollBlock>().until))};
    default:
      return {};
  }
}

}  // namespace

std::string sentenceDetail(const Event& event, const TraceHeader& header) {
  std::string text;
  for (const std::string& part : detailsOf(event, header))
    text = text.empty() ? part : say("detail.list", "{}; {}", text, part);
  return text;
}

}  // namespace gmpsim
