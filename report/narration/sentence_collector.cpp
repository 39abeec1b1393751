// The sentences about stops of the world and the garbage collector.
#include "report/narration/narrator.hpp"

namespace gmpsim::narration {
namespace {

std::string tellStopRequested(const Narrator& narrator, const ev::Stw& stw) {
  switch (stw.reason) {
    case StwReason::SweepTermination:
      return narrator.say(
          "event.stw.sweep_termination",
          "{g} stops the world to start a GC cycle: it asks every P to stop running goroutines");
    case StwReason::MarkTermination:
      return narrator.say(
          "event.stw.mark_termination",
          "{g} stops the world to end the GC's marking: it asks every P to stop running goroutines");
    case StwReason::Gomaxprocs:
      return narrator.say(
          "event.stw.gomaxprocs",
          "{g} stops the world to change GOMAXPROCS: it asks every P to stop running goroutines");
    case StwReason::Event:
      return narrator.say(
          "event.stw.event",
          "{g} stops the world, as the scenario tells it to: it asks every P to stop running goroutines");
    case StwReason::Other:
      return stw.name == 0 ? narrator.say("event.stw.other", "{g} asks every P to stop")
                           : narrator.say("event.stw.other_named", "{g} asks every P to stop for {0}",
                                          narrator.quoted(stw.name));
  }
  unknownEnumerator();
}

std::string tellCycleStarted(const Narrator& narrator, const ev::Gc& gc) {
  switch (gc.trigger) {
    case GcTrigger::Forced:
      return narrator.say("event.gc.started.forced", "GC cycle {0} starts, because runtime.GC was called",
                          gc.cycle);
    case GcTrigger::Heap:
      return narrator.say("event.gc.started.heap",
                          "GC cycle {0} starts, because the heap has grown close to its goal", gc.cycle);
    case GcTrigger::Periodic:
      return narrator.say("event.gc.started.periodic",
                          "GC cycle {0} starts, because none has run for two minutes", gc.cycle);
    case GcTrigger::Unknown:
      return narrator.say("event.gc.started.unknown", "GC cycle {0} starts", gc.cycle);
  }
  unknownEnumerator();
}

std::string tellMarkingBegun(const Narrator& narrator, const ev::Gc& gc) {
  std::string clause =
      gc.dedicated == 0
          ? narrator.say("event.gc.marking", "GC cycle {0} begins marking the memory that is still in use",
                         gc.cycle)
          : narrator.say("event.gc.marking_dedicated",
                         "GC cycle {0} begins marking the memory that is still in use, with {1}", gc.cycle,
                         counted::dedicatedWorkers(gc.dedicated));
  if (gc.fractionalPermille == 0) return clause;
  return narrator.say("event.gc.marking_fractional", "{0}; a part-time worker gets {1:.1f}% of each P's time",
                      clause, static_cast<double>(gc.fractionalPermille) / 10);
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::Stw& stw) {
  switch (stw.phase) {
    case StwPhase::Requested:
      return tellStopRequested(narrator, stw);
    case StwPhase::Stopped:
      if (stw.straggler == kNoG)
        return narrator.say("event.stw.stopped", "the world has stopped: no other goroutine can run");
      return narrator.say("event.stw.stopped_after",
                          "the world has stopped; {0} was the last to give up its P", gName(stw.straggler));
    case StwPhase::Restarted:
      return narrator.say("event.stw.restarted", "{g} restarts the world, so goroutines can run again");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Gc& gc) {
  switch (gc.phase) {
    case GcPhase::Started:
      return tellCycleStarted(narrator, gc);
    case GcPhase::Marking:
      return tellMarkingBegun(narrator, gc);
    case GcPhase::Finished:
      return narrator.say("event.gc.finished", "GC cycle {0} has finished marking", gc.cycle);
    case GcPhase::Swept:
      return narrator.say("event.gc.swept",
                          "GC cycle {0} has finished sweeping, which frees the memory that was not marked",
                          gc.cycle);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::GcWork& work) {
  switch (work.role) {
    case GcRole::Dedicated:
      return work.begin
                 ? narrator.say("event.gc_work.dedicated.begin",
                                "{g} starts marking as a dedicated worker, which has its P to itself")
                 : narrator.say("event.gc_work.dedicated.end", "{g} stops marking as a dedicated worker");
    case GcRole::Fractional:
      return work.begin
                 ? narrator.say(
                       "event.gc_work.fractional.begin",
                       "{g} starts marking as a fractional worker, which gets a part of its P's time")
                 : narrator.say("event.gc_work.fractional.end", "{g} stops marking as a fractional worker");
    case GcRole::Idle:
      return work.begin ? narrator.say("event.gc_work.idle.begin",
                                       "{g} starts marking as an idle worker, which goes on only while its P "
                                       "has nothing else to do")
                        : narrator.say("event.gc_work.idle.end", "{g} stops marking as an idle worker");
    case GcRole::Assist:
      return work.begin ? narrator.say("event.gc_work.assist.begin",
                                       "{g} has allocated while the GC is marking, so it must assist: it "
                                       "does some of the marking itself")
                        : narrator.say("event.gc_work.assist.end",
                                       "{g} stops assisting the GC, and goes back to its own work");
    case GcRole::Sweep:
      return work.begin ? narrator.say("event.gc_work.sweep.begin",
                                       "{g} starts sweeping, to free memory that the GC did not mark")
                        : narrator.say("event.gc_work.sweep.end", "{g} stops sweeping");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Heap& heap) {
  const std::string size = formatBytes(static_cast<std::int64_t>(heap.bytes));
  if (heap.goal == 0) return narrator.say("event.heap.size", "the heap is {0}", size);
  return narrator.say("event.heap.size_and_goal",
                      "the heap is {0}, and the GC's goal is to keep it within {1}", size,
                      formatBytes(static_cast<std::int64_t>(heap.goal)));
}

std::string tell(const Narrator& narrator, const ev::Memory& memory) {
  const std::string overhead = formatBytes(static_cast<std::int64_t>(memory.overhead));
  if (memory.limit == 0)
    return narrator.say("event.memory.no_limit", "stacks and the runtime's own records take {0}", overhead);
  const std::string limit = formatBytes(static_cast<std::int64_t>(memory.limit));
  return memory.binds ? narrator.say("event.memory.binds",
                                     "the memory limit of {1} sets the heap's goal; stacks and the runtime's "
                                     "own records take {0} of it",
                                     overhead, limit)
                      : narrator.say("event.memory.slack",
                                     "the memory limit of {1} leaves GOGC to set the heap's goal; stacks and "
                                     "the runtime's own records take {0} of it",
                                     overhead, limit);
}

std::string tell(const Narrator& narrator, const ev::GcLimiter& limiter) {
  return limiter.on
             ? narrator.say("event.gc_limiter.on",
                            "the GC has had over half of the CPU for too long, so its limiter stops making "
                            "goroutines assist it")
             : narrator.say("event.gc_limiter.off", "the GC's limiter lets it make goroutines assist again");
}

}  // namespace gmpsim::narration
