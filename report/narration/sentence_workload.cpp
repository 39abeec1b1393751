// The sentences about synchronisation, scenario programs, clients and the machine.
#include "core/base/size.hpp"
#include "report/narration/narrator.hpp"

namespace gmpsim::narration {
namespace {

std::string clientName(const Narrator& narrator, std::uint64_t connection, std::uint64_t group) {
  if (connection == kAtClient)
    return say("noun.waiting_client", "a waiting client of \"{}\"",
               printable(narrator.header.clientGroups.at(toSize(group))));
  return say("noun.client", "client {} of \"{}\"", connection,
             printable(narrator.header.clientGroups.at(toSize(group))));
}

std::string nameOrNumber(const Narrator& narrator, NameId name, std::uint64_t number) {
  return name == 0 ? std::to_string(number) : narrator.quoted(name);
}

// A step is called by the word that scenarios use for it, which no language changes.
std::string tellStepDone(const Narrator& narrator, const ev::Step& step) {
  const auto value = static_cast<std::int64_t>(step.value);
  switch (step.op) {
    case Op::Cpu:
      return narrator.say("event.step.cpu", "{g} has computed for {0}", formatDuration(value));
    case Op::Sleep:
      return narrator.say("event.step.sleep", "{g} is back from a sleep of {0}", formatDuration(value));
    case Op::Syscall:
      return narrator.say("event.step.syscall", "{g} is back from a blocking call of {0}",
                          formatDuration(value));
    case Op::Cgo:
      return narrator.say("event.step.cgo", "{g} is back from computing in C for {0}", formatDuration(value));
    case Op::Alloc:
      return narrator.say("event.step.alloc", "{g} has allocated {0}", formatBytes(value));
    case Op::Retain:
      return narrator.say("event.step.retain", "{g} has allocated {0}, which it holds on to",
                          formatBytes(value));
    case Op::Release:
      return narrator.say("event.step.release", "{g} has let go of up to {0}", formatBytes(value));
    case Op::Go:
      return narrator.say("event.step.go", "{g} has started {0}", counted::goroutines(step.value));
    case Op::Read:
      return narrator.say("event.step.read", "{g}'s Read returns, with {0}", counted::bytes(step.value));
    case Op::Write:
      return narrator.say("event.step.write", "{g}'s Write returns, having written {0}",
                          counted::bytes(step.value));
    case Op::Choose:
    case Op::Select:
      return narrator.say("event.step.branch", "{g} takes branch {0} of its {1} step", value,
                          nameOf(step.op));
    case Op::Return:
      return narrator.say("event.step.return", "{g} reaches the end of its program");
    case Op::Every:
      return narrator.say("event.step.every", "{g} receives a tick from its ticker");
    case Op::Timeout:
      return narrator.say("event.step.timeout", "{g} sets a timeout of {0}", formatDuration(value));
    case Op::Retry:
      return narrator.say("event.step.retry", "{g} begins attempt {0}", value + 1);
    case Op::Nth:
      if (value == 0)
        return narrator.say("event.step.nth_taken",
                            "{g} comes to a step that runs only every Nth time, and this is such a time");
      return narrator.say("event.step.nth_passed",
                          "{g} comes to a step that runs only every Nth time, and this is not such a time");
    case Op::Range:
      if (value == 0)
        return narrator.say("event.step.range_end",
                            "{g} leaves its loop, as the channel is closed and empty");
      return narrator.say("event.step.range_value", "{g} has a value for another turn of its loop");
    case Op::Draw:
      return narrator.say("event.step.draw", "{g} takes row {0} of its table", value);
    case Op::Close:
      return narrator.say("event.step.close", "{g}'s Close returns");
    case Op::Deadline:
      return narrator.say("event.step.deadline", "{g}'s call to set a deadline returns");
    case Op::Wait:
      return narrator.say("event.step.wait",
                          "{g}'s Wait returns: the goroutines that it started have finished");
    case Op::DrawEnd:
    case Op::Rlock:
    case Op::Runlock:
    case Op::Use:
    case Op::UseEnd:
    case Op::TimeoutEnd:
    case Op::RetryEnd:
    case Op::Submit:
    case Op::Work:
    case Op::Await:
    case Op::Task:
    case Op::TaskEnd:
    case Op::CloseChannel:
    case Op::Yield:
    case Op::Gc:
    case Op::Repeat:
    case Op::RepeatEnd:
    case Op::Jump:
    case Op::Serve:
    case Op::Dial:
    case Op::DialEnd:
    case Op::Send:
    case Op::Recv:
    case Op::Lock:
    case Op::Unlock:
    case Op::LockOsThread:
    case Op::Mark:
    case Op::Span:
    case Op::SpanEnd:
    case Op::RetainEnd:
      return narrator.say("event.step.done", "{g} completes its {0} step", nameOf(step.op));
  }
  unknownEnumerator();
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::Chan& chan) {
  const std::string name = nameOrNumber(narrator, chan.name, chan.channel);
  switch (chan.op) {
    case ChanOp::Send:
      if (chan.length == 0) return narrator.say("event.chan.send", "{g} sends on channel {0}", name);
      return narrator.say("event.chan.send_buffered", "{g} sends on channel {0}, which now buffers {1}", name,
                          counted::values(chan.length));
    case ChanOp::Recv:
      if (chan.length == 0) return narrator.say("event.chan.recv", "{g} receives from channel {0}", name);
      return narrator.say("event.chan.recv_buffered", "{g} receives from channel {0}, which now buffers {1}",
                          name, counted::values(chan.length));
    case ChanOp::Close:
      return narrator.say("event.chan.close", "{g} closes channel {0}", name);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Mutex& mutex) {
  const std::string name = nameOrNumber(narrator, mutex.name, mutex.mutex);
  switch (mutex.op) {
    case MutexOp::Locked:
      return narrator.say("event.mutex.locked", "{g} locks mutex {0}", name);
    case MutexOp::Unlocked:
      return narrator.say("event.mutex.unlocked", "{g} unlocks mutex {0}", name);
    case MutexOp::Spin:
      return narrator.say("event.mutex.spin",
                          "{g} spins for a moment and does not park, hoping that mutex {0} will soon be free",
                          name);
    case MutexOp::Starving:
      return narrator.say("event.mutex.starving",
                          "a goroutine has waited too long for mutex {0}, which goes into starvation mode: "
                          "it is now handed to its waiters in turn",
                          name);
    case MutexOp::Normal:
      return narrator.say("event.mutex.normal",
                          "mutex {0} leaves starvation mode, so whoever comes first may take it again", name);
    case MutexOp::ReadLocked:
      return narrator.say("event.mutex.read_locked", "{g} locks mutex {0} for reading", name);
    case MutexOp::ReadUnlocked:
      return narrator.say("event.mutex.read_unlocked", "{g} has finished reading under mutex {0}", name);
    case MutexOp::WriteLocked:
      return narrator.say("event.mutex.write_locked", "{g} may write, as no reader is left in mutex {0}",
                          name);
    case MutexOp::WriteUnlocked:
      return narrator.say("event.mutex.write_unlocked",
                          "{g} has finished writing, and lets readers into mutex {0}", name);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Pool& pool) {
  const std::string name = nameOrNumber(narrator, pool.name, pool.pool);
  if (pool.op == PoolOp::Taken) return narrator.say("event.pool.taken", "{g} gets a place in pool {0}", name);
  return narrator.say("event.pool.returned", "{g} gives up its place in pool {0}", name);
}

std::string tell(const Narrator& narrator, const ev::JobSubmit& job) {
  return narrator.say("event.job.submit", "{g} submits the job {0}", narrator.quoted(job.program));
}

std::string tell(const Narrator& narrator, const ev::JobBegin& job) {
  if (job.serves)
    return narrator.say("event.job.begin_for_client", "{g} begins the job {0}, for client {1}",
                        narrator.quoted(job.program), job.connection);
  return narrator.say("event.job.begin", "{g} begins the job {0}", narrator.quoted(job.program));
}

std::string tell(const Narrator& narrator, const ev::JobEnd& job) {
  return narrator.say("event.job.end", "{g} has finished the job {0}", narrator.quoted(job.program));
}

std::string tell(const Narrator& narrator, const ev::TaskFailed& task) {
  return narrator.say("event.task_failed", "an error has cut a part of task {0} short", task.task);
}

std::string tell(const Narrator& narrator, const ev::Actor& actor) {
  if (actor.serves)
    return narrator.say("event.actor.serves", "{g} begins its program, to serve client {0}",
                        actor.connection);
  return narrator.say("event.actor.begins", "{g} begins its program");
}

std::string tell(const Narrator& narrator, const ev::Step& step) {
  if (step.error == IoError::None) return tellStepDone(narrator, step);
  if (step.op == Op::Return)
    return narrator.say("event.step.early_return", "{g} returns early, because of an error: {0}",
                        errorText(step.error));
  return narrator.say("event.step.failed", "{g}'s {0} step fails: {1}", nameOf(step.op),
                      errorText(step.error));
}

std::string tell(const Narrator& narrator, const ev::Mark& mark) {
  return narrator.say("event.mark", "{g} passes the mark {0}", narrator.quoted(mark.label));
}

std::string tell(const Narrator& narrator, const ev::SpanBegin& span) {
  return narrator.say("event.span.begin", "{g} begins the span {0}", narrator.quoted(span.label));
}

std::string tell(const Narrator& narrator, const ev::SpanEnd& span) {
  const std::string label = narrator.quoted(span.label);
  const std::string took = formatDuration(span.duration);
  if (span.complete) return narrator.say("event.span.end", "{g} ends the span {0} after {1}", label, took);
  return narrator.say("event.span.cut_short", "{g}'s span {0} is cut short after {1}", label, took);
}

std::string tell(const Narrator& narrator, const ev::Accepted& accepted) {
  return narrator.say("event.accepted", "{g} has accepted client {0}'s connection, which is {1}",
                      accepted.connection, fdName(accepted.fd));
}

std::string tell(const Narrator& narrator, const ev::Reply& reply) {
  return narrator.say("event.reply", "{g}'s reply to client {0} ends after {1} in all", reply.connection,
                      counted::bytes(reply.written));
}

std::string tell(const Narrator& narrator, const ev::Conn& conn) {
  const std::string client = clientName(narrator, conn.connection, conn.group);
  switch (conn.phase) {
    case ConnPhase::Connecting:
      return narrator.say("event.conn.connecting", "{0} starts to connect", client);
    case ConnPhase::Connected:
      return narrator.say("event.conn.connected", "{0} is connected", client);
    case ConnPhase::Shutdown:
      return narrator.say("event.conn.shutdown", "{0} shuts down its sending side", client);
    case ConnPhase::Closed:
      return narrator.say("event.conn.closed", "{0} closes its connection", client);
    case ConnPhase::Reset:
      return narrator.say("event.conn.reset", "{0} resets its connection", client);
    case ConnPhase::Failed:
      return narrator.say("event.conn.failed", "{0} loses its connection", client);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::RequestStart& start) {
  const std::string client = clientName(narrator, start.connection, start.group);
  if (start.late == 0) return narrator.say("event.request.sent", "{0} sends a request", client);
  return narrator.say("event.request.sent_late", "{0} sends a request, {1} after it was due", client,
                      formatDuration(start.late));
}

std::string tell(const Narrator& narrator, const ev::RequestArrive& arrive) {
  return narrator.say("event.request.arrived",
                      "client {0}'s request of {1} reaches the server's kernel, and waits there to be read",
                      arrive.connection, counted::bytes(arrive.bytes));
}

std::string tell(const Narrator& narrator, const ev::RequestDone& done) {
  const std::string client = clientName(narrator, done.connection, done.group);
  const std::string latency = formatDuration(done.latency);
  if (done.error == IoError::None)
    return narrator.say("event.request.answered", "{0} has its reply after {1}", client, latency);
  return narrator.say("event.request.failed", "{0} gives up after {1}, with {2}", client, latency,
                      errorText(done.error));
}

std::string tell(const Narrator& narrator, const ev::RequestWait& wait) {
  return narrator.say("event.request.waits",
                      "a request of \"{0}\" finds no connection with room, and waits at the client",
                      printable(narrator.header.clientGroups.at(toSize(wait.group))));
}

std::string tell(const Narrator& narrator, const ev::RequestRetry& retry) {
  return narrator.say("event.request.retries",
                      "{0} meets {1}, {2} after its request was due, and will try again",
                      clientName(narrator, retry.connection, retry.group), errorText(retry.error),
                      formatDuration(retry.latency));
}

std::string tell(const Narrator& narrator, const ev::RequestResume& resume) {
  return narrator.say("event.request.resumes", "a request of \"{0}\" that was due {1} ago gets a connection",
                      printable(narrator.header.clientGroups.at(toSize(resume.group))),
                      formatDuration(resume.late));
}

std::string tell(const Narrator& narrator, const ev::StreamEnd& end) {
  return narrator.say("event.stream_end", "one of client {0}'s streams has its reply, after {1} in all",
                      end.connection, counted::bytes(end.written));
}

std::string tell(const Narrator& narrator, const ev::Descheduled& change) {
  if (change.off)
    return narrator.say("event.descheduled.off", "thread {0} could run, but the kernel gives it no CPU",
                        mName(change.thread));
  return narrator.say("event.descheduled.on", "the kernel gives thread {0} a CPU", mName(change.thread));
}

std::string tell(const Narrator& narrator, const ev::CpuWait& wait) {
  const std::string m = mName(wait.thread);
  switch (wait.behind) {
    case CpuHolder::Process:
      return narrator.say("event.cpu_wait.process",
                          "{0} waits for a CPU, behind another thread of the program", m);
    case CpuHolder::Neighbour:
      return narrator.say("event.cpu_wait.neighbour",
                          "{0} waits for a CPU, behind a thread of another process", m);
    case CpuHolder::Peers:
      return narrator.say("event.cpu_wait.peers", "{0} waits for a CPU, behind the thread of the clients", m);
    case CpuHolder::Quota:
      return narrator.say("event.cpu_wait.quota", "{0} waits because its CPU has no quota left", m);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Throttle& throttle) {
  if (throttle.on)
    return narrator.say("event.throttle.on",
                        "the CPU quota is used up, so the kernel stops the threads, one CPU after another");
  return narrator.say("event.throttle.off", "there is CPU quota again, and the threads go on");
}

std::string tell(const Narrator& narrator, const ev::Quiescent& /*quiet*/) {
  return narrator.say("event.quiescent",
                      "every thread is blocked or in the program's own code, and no wake-up is on its way");
}

std::string tell(const Narrator& narrator, const ev::Tape& tape) {
  return narrator.say("event.tape", "the tape gives {m} its turn ({0}), with the input {1}", nameOf(tape.op),
                      tape.value);
}

}  // namespace gmpsim::narration
