// The sentences about the collector, synchronisation, scenario programs, clients and the machine.
#include "report/narration/phrases.hpp"

namespace gmpsim::phrases {
namespace {

std::string clientName(const Scene& scene, std::uint64_t connection, std::uint64_t group) {
  return fmt::format("client {} of \"{}\"", connection, printable(scene.header.clientGroups.at(group)));
}

std::string objectName(const Scene& scene, const char* noun, std::uint64_t number, NameId name) {
  return name == 0 ? fmt::format("{} {}", noun, number) : noun + scene.quoted(name);
}

}  // namespace

std::string tell(const Scene& scene, const ev::Stw& stw) {
  const char* why =
      textFor(stw.reason, ", to start a GC cycle", ", to end the marking", ", to change GOMAXPROCS",
              " for an event of the scenario", stw.name == 0 ? "" : " for");
  return scene.say(textFor(stw.phase, "{g} asks every P to stop{0}{1}",
                           stw.straggler == kNoG ? "the world has stopped"
                                                 : "the world has stopped; {2} was the last to give up its P",
                           "{g} restarts the world"),
                   why, stw.reason == StwReason::Other ? scene.quoted(stw.name) : "", gName(stw.straggler));
}

std::string tell(const Scene& scene, const ev::Gc& gc) {
  std::string workers;
  if (gc.dedicated > 0) workers += ", with " + counted(gc.dedicated, "dedicated worker");
  if (gc.fractionalPermille > 0) {
    workers += fmt::format(", giving {}.{}% of each P to a fractional worker", gc.fractionalPermille / 10,
                           gc.fractionalPermille % 10);
  }
  return scene.say(
      textFor(gc.phase, "GC cycle {0} starts{1}", "GC cycle {0} begins marking{2}",
              "GC cycle {0} has finished marking", "GC cycle {0} has finished sweeping"),
      gc.cycle,
      textFor(gc.trigger, ", because runtime.GC was called", ", because the heap has grown to its trigger",
              ", because none has run for two minutes", ""),
      workers);
}

std::string tell(const Scene& scene, const ev::GcWork& work) {
  return scene.say("{g} {0} {1}", work.begin ? "starts" : "stops",
                   textFor(work.role, "marking as a dedicated worker", "marking as a fractional worker",
                           "marking as an idle worker",
                           "assisting the collector, to pay for what it allocated", "sweeping"));
}

std::string tell(const Scene& scene, const ev::Heap& heap) {
  return scene.say(
      "the heap is {0}{1}", formatBytes(static_cast<std::int64_t>(heap.bytes)),
      heap.goal == 0 ? "" : ", and its goal " + formatBytes(static_cast<std::int64_t>(heap.goal)));
}

std::string tell(const Scene& scene, const ev::Chan& chan) {
  return scene.say(textFor(chan.op, "{g} sends on {0}{1}", "{g} receives from {0}{1}", "{g} closes {0}"),
                   objectName(scene, "channel", chan.channel, chan.name),
                   chan.length == 0 ? "" : ", which now buffers " + counted(chan.length, "value"));
}

std::string tell(const Scene& scene, const ev::Mutex& mutex) {
  return scene.say(
      textFor(mutex.op, "{g} locks {0}", "{g} unlocks {0}", "{g} spins, hoping that {0} will soon be free",
              "{0} goes into starvation mode: it is now handed to its waiters in turn",
              "{0} leaves starvation mode"),
      objectName(scene, "mutex", mutex.mutex, mutex.name));
}

std::string tell(const Scene& scene, const ev::Actor& actor) {
  return scene.say(actor.serves ? "{g} begins its program, to serve client {0}" : "{g} begins its program",
                   actor.connection);
}

std::string tell(const Scene& scene, const ev::Step& step) {
  const auto value = static_cast<std::int64_t>(step.value);
  if (step.error != IoError::None) {
    return scene.say(step.op == Op::Return ? "{g} returns early, after {1}" : "{g}'s {0} step fails with {1}",
                     nameOf(step.op), errorText(step.error));
  }
  switch (step.op) {
    case Op::Cpu:
      return scene.say("{g} has computed for {0}", formatDuration(value));
    case Op::Sleep:
      return scene.say("{g} is back from a sleep of {0}", formatDuration(value));
    case Op::Syscall:
      return scene.say("{g} is back from a blocking call of {0}", formatDuration(value));
    case Op::Alloc:
      return scene.say("{g} has allocated {0}", formatBytes(value));
    case Op::Go:
      return scene.say("{g} has started {0}", counted(step.value, "goroutine"));
    case Op::Read:
      return scene.say("{g} has read {0}", counted(step.value, "byte"));
    case Op::Write:
      return scene.say("{g} has written {0}", counted(step.value, "byte"));
    case Op::Choose:
    case Op::Select:
      return scene.say("{g} takes branch {0} of its {1} step", value, nameOf(step.op));
    case Op::Return:
      return scene.say("{g} reaches the end of its program");
    default:
      return scene.say("{g} completes its {0} step", nameOf(step.op));
  }
}

std::string tell(const Scene& scene, const ev::Mark& mark) {
  return scene.say("{g} (index {1}) passes the mark{0}", scene.quoted(mark.label), mark.index);
}

std::string tell(const Scene& scene, const ev::SpanBegin& span) {
  return scene.say("{g} begins the span{0}", scene.quoted(span.label));
}

std::string tell(const Scene& scene, const ev::SpanEnd& span) {
  return scene.say(span.complete ? "{g} ends the span{0} after {1}" : "{g}'s span{0} is cut short after {1}",
                   scene.quoted(span.label), formatDuration(span.duration));
}

std::string tell(const Scene& scene, const ev::Accepted& accepted) {
  return scene.say("{g} has accepted client {0} as {1}", accepted.connection, fdName(accepted.fd));
}

std::string tell(const Scene& scene, const ev::Reply& reply) {
  return scene.say("{g}'s reply to client {0} ends after {1} in all", reply.connection,
                   counted(reply.written, "byte"));
}

std::string tell(const Scene& scene, const ev::Conn& conn) {
  return clientName(scene, conn.connection, conn.group) +
         textFor(conn.phase, " starts to connect", " is connected", " shuts down its sending side",
                 " closes its connection", " resets its connection", " loses its connection");
}

std::string tell(const Scene& scene, const ev::RequestStart& start) {
  return scene.say("{0} sends a request{1}", clientName(scene, start.connection, start.group),
                   start.late == 0 ? "" : fmt::format(", {} after it was due", formatDuration(start.late)));
}

std::string tell(const Scene& scene, const ev::RequestArrive& arrive) {
  return scene.say("client {0}'s request of {1} is in the server's kernel", arrive.connection,
                   counted(arrive.bytes, "byte"));
}

std::string tell(const Scene& scene, const ev::RequestDone& done) {
  return scene.say(
      done.error == IoError::None ? "{0} has its reply after {1}" : "{0} gives up after {1}, with {2}",
      clientName(scene, done.connection, done.group), formatDuration(done.latency), errorText(done.error));
}

std::string tell(const Scene& scene, const ev::Descheduled& change) {
  return scene.say(change.off ? "{0} could run, but every CPU is taken" : "{0} gets a CPU",
                   mName(change.thread));
}

std::string tell(const Scene& /*scene*/, const ev::Throttle& throttle) {
  return throttle.on ? "the CPU quota is used up, so the kernel freezes every thread"
                     : "a new quota period begins, and the threads go on";
}

std::string tell(const Scene& /*scene*/, const ev::Quiescent& /*quiet*/) {
  return "every thread is blocked or in the program's own code, and no wake-up is on its way";
}

std::string tell(const Scene& scene, const ev::Tape& tape) {
  return scene.say("the tape gives {m} its turn ({0}), with the input {1}", nameOf(tape.op), tape.value);
}

}  // namespace gmpsim::phrases
