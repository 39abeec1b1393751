// Each violation of the other pollers' rules is named when a trace is damaged so as to commit it.
#include <doctest/doctest.h>

#include "tests/pollers/support.hpp"

namespace gmpsim::test {
namespace {

void checkCommits(const Trace& trace, Violation violation) {
  const std::vector<Finding> findings = validate(trace);
  INFO(nameOf(violation), ", but: ", findingsText(findings, trace.header));
  CHECK(std::any_of(findings.begin(), findings.end(),
                    [&](const Finding& each) { return each.violation == violation; }));
}

Trace lacking(Trace trace, std::size_t index) {
  trace.events.erase(trace.events.begin() + static_cast<std::ptrdiff_t>(index));
  return trace;
}

// With a copy of one event just after another.
Trace repeating(Trace trace, std::size_t copied, std::size_t after) {
  Event event = trace.events[copied];
  event.t = trace.events[after].t;
  trace.events.insert(trace.events.begin() + static_cast<std::ptrdiff_t>(after) + 1, event);
  return trace;
}

template <class Fields, class Change>
Trace altering(Trace trace, std::size_t index, Change change) {
  rewrite<Fields>(trace.events[index], change);
  return trace;
}

// As the explorer would end it, once the next M has gone to sleep in the poller.
Trace quietAfter(Trace trace, std::size_t from) {
  trace.events.resize(indexOf<ev::PollBlock>(trace, from) + 1);
  trace.events.push_back(Event::outside(trace.events.back().t, ev::Quiescent{}));
  return trace;
}

TEST_CASE("the rules of poll's set") {
  const Trace trace = validTrace(kOneRequest, PollerKind::Poll);
  const auto first = [&](SetOp op, std::size_t from = 0) {
    return indexOf<ev::PollSet>(
        trace, [=](const ev::PollSet& change) { return change.op == op; }, from);
  };
  const std::size_t armed = first(SetOp::Armed), passed = first(SetOp::Passed);
  const std::size_t reported = indexOf<ev::Poll>(trace, [](const ev::Poll& poll) { return poll.events > 0; });
  checkCommits(repeating(trace, passed, passed), Violation::SetChangesDuringPoll);
  checkCommits(altering<ev::PollSet>(trace, armed, [](auto& change) { ++change.place; }),
               Violation::WrongSetEntry);
  checkCommits(altering<ev::PollSet>(trace, passed, [](auto& change) { ++change.size; }),
               Violation::WrongSetSize);
  std::size_t scan = reported;
  while (!trace.events[scan].is<ev::PollSet>()) --scan;
  checkCommits(lacking(trace, scan), Violation::EventsWithoutScan);
  checkCommits(lacking(trace, armed), Violation::EventNotArmed);
  checkCommits(quietAfter(lacking(trace, armed), armed), Violation::ParksUnarmed);
  Trace mislabelled = trace;
  mislabelled.header.policy.poller = PollerKind::Epoll;
  checkCommits(mislabelled, Violation::EventOfOtherPoller);
}

TEST_CASE("the rules of operations") {
  const Trace trace = validTrace(kOneRequest, PollerKind::Iocp);
  const auto first = [&](OperationStage stage) { return indexOf<ev::Operation>(trace, atStage(stage)); };
  const std::size_t started = first(OperationStage::Started), completed = first(OperationStage::Completed),
                    ended = first(OperationStage::Ended);
  checkCommits(repeating(trace, started, started), Violation::SecondOperation);
  checkCommits(lacking(trace, started), Violation::WaitsWithoutOperation);
  checkCommits(repeating(trace, ended, ended), Violation::NoSuchOperation);
  checkCommits(repeating(trace, completed, completed), Violation::CompletesUnsubmitted);
  checkCommits(lacking(trace, completed), Violation::EventWithoutCompletion);
  checkCommits(altering<ev::Operation>(trace, completed, [](auto& read) { ++read.value; }),
               Violation::CompletesBeyondBuffer);
  checkCommits(altering<ev::Operation>(trace, ended, [](auto& read) { --read.value; }),
               Violation::ResultChanged);
  checkCommits(altering<ev::Operation>(repeating(trace, started, started), started + 1,
                                       [](auto& read) { read.stage = OperationStage::Cancelling; }),
               Violation::CancelsWithoutCause);
}

TEST_CASE("the rules of cancellation") {
  for (const PollerKind poller : kCompletionPollers) {
    const Trace trace = validTrace(kSilentClient, poller);
    const auto first = [&](OperationStage stage) { return indexOf<ev::Operation>(trace, atStage(stage)); };
    const std::size_t cancelling = first(OperationStage::Cancelling), ended = first(OperationStage::Ended);
    checkCommits(repeating(trace, cancelling, cancelling), Violation::CancelledTwice);
    checkCommits(repeating(trace, ended, cancelling), Violation::EndsBeforeCompletion);
    checkCommits(lacking(trace, ended), Violation::FreeDuringOperation);
    checkCommits(altering<ev::Operation>(trace, first(OperationStage::Completed),
                                         [](auto& read) {
                                           read = {read.stage, read.call, read.fd, IoError::None, 64};
                                         }),
                 Violation::CancellationLost);
  }
}

TEST_CASE("the rules of the submission queue") {
  const Trace trace = validTrace(kOneRequest, PollerKind::IoUring);
  const std::size_t submitted = indexOf<ev::Submission>(trace);
  checkCommits(altering<ev::Submission>(trace, submitted, [](auto& batch) { ++batch.entries; }),
               Violation::WrongSubmissionSize);
  checkCommits(lacking(trace, submitted), Violation::CompletesUnsubmitted);
  checkCommits(quietAfter(lacking(trace, submitted), 0), Violation::SubmissionStranded);
}

}  // namespace
}  // namespace gmpsim::test
