// The Go of the steps by which goroutines wait for each other, and of those that limit or repeat a wait.
#include <fmt/format.h>

#include <utility>

#include "report/code/function_writer.hpp"

namespace gmpsim {

// Channels, locks and pools

void FunctionWriter::write(Pc pc, const step::Send& send) {
  const std::string& channel = shared_.channels[send.channel.index];
  if (!mayFail(pc)) return stepLine(pc, channel + " <- 1", "chansend");
  checkedCall(pc, fmt::format("sendCtx({}, {}, 1)", context(), channel), "sendCtx selectgo");
}

void FunctionWriter::write(Pc pc, const step::Recv& recv) {
  const std::string& channel = shared_.channels[recv.channel.index];
  if (!mayFail(pc)) return stepLine(pc, "<-" + channel, "chanrecv");
  checkedCall(pc, fmt::format("recvCtx({}, {})", context(), channel), "recvCtx selectgo");
}

void FunctionWriter::write(Pc pc, const step::Select& select) {
  if (select.branches.empty() && !mayFail(pc)) return stepLine(pc, "select {}", "block");
  std::vector<std::string> cases(select.branches.size(), "default:");
  for (const step::Select::ChannelCase& each : select.channels) {
    const std::string& channel = shared_.channels[each.channel.index];
    cases[each.branch] =
        each.sends ? fmt::format("case {} <- 1:", channel) : fmt::format("case <-{}:", channel);
  }
  for (const step::Select::TimeoutCase& each : select.timeouts)
    cases[each.branch] = fmt::format("case <-time.After({}):", amount(each.after, true, Spacing::Wide));
  stepLine(pc, "select {", "selectgo");
  for (std::size_t index = 0; index < cases.size(); ++index) {
    line(cases[index]);
    branch(pc, select.branches, index);
  }
  if (mayFail(pc)) {
    line(fmt::format("case <-{}.Done():", context()));
    indented([&] {
      for (const std::string& statement : leaving(context() + ".Err()")) line(statement);
    });
  }
  line("}");
}

void FunctionWriter::write(Pc pc, const step::CloseChannel& close) {
  stepLine(pc, fmt::format("close({})", shared_.channels[close.channel.index]), "closechan");
}

void FunctionWriter::write(Pc pc, const step::Lock& lock) {
  const std::string& mutex = shared_.mutexes[lock.mutex.index];
  const bool shared = scenario_.mutexes[lock.mutex.index].hasReaders;
  stepLine(pc, mutex + ".Lock()", shared ? "RWMutex.Lock" : "Mutex.Lock");
  closedBlock(pc, mutex + ".Unlock()", shared ? "RWMutex.Unlock" : "Mutex.Unlock");
}

void FunctionWriter::write(Pc pc, const step::Rlock& lock) {
  const std::string& mutex = shared_.mutexes[lock.mutex.index];
  stepLine(pc, mutex + ".RLock()", "RWMutex.RLock");
  closedBlock(pc, mutex + ".RUnlock()", "RWMutex.RUnlock");
}

void FunctionWriter::write(Pc pc, const step::Use& use) {
  const std::string& pool = shared_.pools[use.pool.index];
  if (scenario_.code[pc].dials) {
    const std::string name = locals_.take("c");
    stepLine(pc, fmt::format("{}{}.Get({})", declareWithError(name), pool, context()), "pool.Get");
    return connectedBlock(pc, name, fmt::format("{}.Put({})", pool, name), "pool.Put",
                          fmt::format("{}.Discard({})", pool, name));
  }
  const auto holding = [&] { closedBlock(pc, pool + ".Release()", "pool.Release"); };
  stepLine(pc, fmt::format("{}{}.Acquire({})", mayFail(pc) ? assignError() : "", pool, context()),
           "pool.Acquire");
  if (!mayFail(pc)) return holding();
  check(pc, holding);
}

// Timeouts, retries and jobs

void FunctionWriter::write(Pc pc, const step::Timeout& timeout) {
  const auto limited = [&] {
    const std::string name = locals_.take("ctx"), cancel = locals_.take("cancel");
    const LineIndex made = line(
        fmt::format(", {} := withTimeout({}, {})", cancel, context(), time(timeout.time, Spacing::Tight)));
    listing_.steps[pc][0] = made;
    const std::string outer = std::exchange(around_.context, name);
    closedBlock(pc, cancel + "()", "");
    around_.context = outer;
    listing_.lines[made].text.insert(0,
                                     usedContexts_.contains(name) ? name : "_");  // Go refuses an unused name
  };
  if (scenario_.code[pc].onError == 0) return limited();
  closure(pc, "", "}()", "", limited);
}

void FunctionWriter::write(Pc pc, const step::Retry& retry) {
  std::string pauses = "noPause";
  if (!retry.backoff.isAlwaysZero()) {
    std::string made = fmt::format("backoff({})", amount(retry.backoff, true, Spacing::Wide));
    if (retry.factor != step::Retry().factor) made += fmt::format(".factor({})", retry.factor);
    if (retry.maxBackoff != kForever)
      made += fmt::format(".upTo({})", goTime(retry.maxBackoff, Spacing::Wide));
    if (retry.jitter > 0) made += fmt::format(".jitter({})", retry.jitter);
    pauses = locals_.take("b");
    line(fmt::format("{} := {}", pauses, made));
  }
  closure(pc, fmt::format("{}.Retry({}, {}, ", pauses, context(), retry.count == kEndless ? -1 : retry.count),
          "})", "Retry selectgo", [&] { block(pc); });
}

std::string FunctionWriter::jobOf(const step::Submit& submit) {
  const std::vector<std::string> bound = arguments(submit.program.index, true, around_.connection);
  std::string job = listing_.functions[submit.program.index].name;
  if (submit.program.index == scenario_.main) job = "asJob(main)";
  if (!bound.empty())
    job = fmt::format("{}({}, {})", bound.size() == 1 ? "bind" : "bind2", job, withCommas(bound));
  const bool awaited = scenario_.programs[program_].awaits && !submit.detached && !submit.forwards;
  return awaited ? fmt::format("pending.Add({})", job) : job;
}

void FunctionWriter::write(Pc pc, const step::Submit& submit) {
  const std::string& channel = shared_.channels[submit.channel.index];
  if (submit.blocks && !mayFail(pc))
    return repeated(submit.count,
                    [&] { stepLine(pc, fmt::format("{} <- {}", channel, jobOf(submit)), "chansend"); });
  const std::string call = submit.blocks
                               ? fmt::format("sendCtx({}, {}, {})", context(), channel, jobOf(submit))
                               : fmt::format("trySend({}, {})", channel, jobOf(submit));
  const std::string_view calls = submit.blocks ? "sendCtx selectgo" : "trySend chansend";
  if (submit.count == 1) return checkedCall(pc, call, calls);
  line(std::exchange(errorDeclared_, true) ? "err = nil" : "var err error");
  braces(loopHead(submit.count, " && err == nil"), [&] { stepLine(pc, "err = " + call, calls); });
  check(pc);
}

void FunctionWriter::write(Pc pc, const step::Work& work) {
  const std::string& channel = shared_.channels[work.channel.index];
  const std::string job = locals_.take("job");
  const auto run = [&] { line(job + "()"); };
  if (scenario_.code[pc].timed) {
    stepLine(pc, fmt::format("{}nextCtx({}, {})", declareWithError(job), context(), channel),
             "nextCtx selectgo");
    return check(pc, run);
  }
  const bool checked = mayFail(pc) || scenario_.channels[work.channel.index].mayClose;
  stepLine(pc, fmt::format("{}{} := <-{}", job, checked ? ", ok" : "", channel), "chanrecv");
  if (!checked) return run();
  check(pc, run, "!ok", "errClosed");
}

void FunctionWriter::write(Pc pc, const step::Await& /*await*/) {
  checkedCall(pc, fmt::format("pending.Await({})", context()), "Await selectgo");
}

}  // namespace gmpsim
