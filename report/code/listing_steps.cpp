// The Go that each kind of step stands for, and the functions that it calls on its way into the runtime.
#include <fmt/format.h>

#include <utility>

#include "report/code/function_writer.hpp"

namespace gmpsim {

void FunctionWriter::steps(Pc from, Pc to) {
  for (Pc pc = from; pc < to;) {
    const Instruction& instruction = scenario_.code[pc];
    std::visit([this, pc](const auto& typed) { this->write(pc, typed); }, instruction.step);
    pc = instruction.onError == 0 ? instruction.end
                                  : std::get<step::Jump>(scenario_.code[instruction.end].step).to;
  }
}

// Time and memory

void FunctionWriter::write(Pc pc, const step::Cpu& cpu) {
  if (cpu.allocRate > 0) {
    stepLine(pc,
             fmt::format("computeAndAllocate({}, {})", time(cpu.time, Spacing::Tight),
                         goSize(cpu.allocRate, Spacing::Tight)),
             "computeAndAllocate mallocgc");
  } else if (!cpu.preemptible) {
    stepLine(pc, fmt::format("computeUnstoppably({})", amount(cpu.time, true, Spacing::Wide)),
             "computeUnstoppably");
  } else {
    stepLine(pc, fmt::format("compute({})", time(cpu.time)), "compute");
  }
}

void FunctionWriter::write(Pc pc, const step::Sleep& sleep) {
  if (!mayFail(pc))
    return stepLine(pc, fmt::format("time.Sleep({})", time(sleep.time)), "time.Sleep timeSleep");
  checkedCall(pc, fmt::format("sleepCtx({}, {})", context(), time(sleep.time, Spacing::Tight)),
              "sleepCtx selectgo");
}

void FunctionWriter::write(Pc pc, const step::Yield& /*yield*/) {
  stepLine(pc, "runtime.Gosched()", "runtime.Gosched");
}

void FunctionWriter::write(Pc pc, const step::Syscall& syscall) {
  stepLine(pc, fmt::format("blockInSyscall({})", time(syscall.time)), "blockInSyscall syscall.Syscall");
}

void FunctionWriter::write(Pc pc, const step::Cgo& cgo) {
  stepLine(pc, fmt::format("callC({})", time(cgo.time)), "callC cgocall");
}

void FunctionWriter::write(Pc pc, const step::Alloc& alloc) {
  const bool forATime = alloc.kept && alloc.keep.first != kForever;
  std::string text = fmt::format(
      "allocate({})", amount(alloc.objects.size, false, forATime ? Spacing::Tight : Spacing::Wide));
  if (forATime) {
    text = fmt::format("keepFor({}, {})", text, time(alloc.keep, Spacing::Tight));
  } else if (alloc.kept) {
    text = fmt::format("keepMemory({})", text);
  }
  stepLine(pc, text, "allocate mallocgc");
}

void FunctionWriter::write(Pc pc, const step::Retain& retain) {
  const std::string name = locals_.take("held");
  stepLine(pc, fmt::format("{} := allocate({})", name, size(retain.objects.size)), "allocate mallocgc");
  block(pc);
  stepLine(scenario_.code[pc].end - 1, fmt::format("runtime.KeepAlive({})", name));
}

void FunctionWriter::write(Pc pc, const step::Release& release) {
  stepLine(pc, fmt::format("releaseMemory({})", size(release.size)));
}

void FunctionWriter::write(Pc pc, const step::Gc& /*gc*/) { stepLine(pc, "runtime.GC()", "runtime.GC"); }

// Goroutines

void FunctionWriter::write(Pc pc, const step::Go& go) {
  const std::string call = fmt::format("{}({})", listing_.functions[go.program.index].name,
                                       withCommas(arguments(go.program.index, true, around_.connection)));
  const bool counted = waits_ && !go.detached;
  if (counted) line(fmt::format("wg.Add({})", go.count));
  repeated(go.count, [&] {
    stepLine(pc, counted ? fmt::format("go func() {{ {}; wg.Done() }}()", call) : "go " + call, "newproc");
  });
}

void FunctionWriter::write(Pc pc, const step::Wait& /*wait*/) {
  if (!mayFail(pc)) return stepLine(pc, "wg.Wait()", "WaitGroup.Wait");
  checkedCall(pc, fmt::format("waitCtx({}, &wg)", context()), "waitCtx selectgo");
}

void FunctionWriter::write(Pc pc, const step::LockOsThread& /*lock*/) {
  stepLine(pc, "runtime.LockOSThread()", "LockOSThread");
}

// Control flow

void FunctionWriter::write(Pc pc, const step::Repeat& repeat) {
  const Pc end = scenario_.code[pc].end;
  if (scenario_.code[pc + 1].has(step::kHeadsLoop)) {  // that step writes the whole loop
    steps(pc + 1, pc + 2);
    listing_.steps[pc] = listing_.steps[pc + 1];
    return;
  }
  const std::string head =
      repeat.column ? fmt::format("for i := {}; i > 0; i--", size(*repeat.column)) : loopHead(repeat.count);
  listing_.steps[pc][0] = static_cast<LineIndex>(listing_.lines.size());
  if (end == pc + 2) return folded(head, {});
  braces(head, [&] { block(pc); });
}

void FunctionWriter::write(Pc pc, const step::Every& every) {
  const Instruction& loop = scenario_.code[pc - 1];
  const std::int64_t count = std::get<step::Repeat>(loop.step).count;
  const bool regular = every.first.shape == Distribution::Shape::Fixed && every.first.first == every.period;
  const std::string ticker = regular ? fmt::format("time.Tick({})", goTime(every.period, Spacing::Wide))
                                     : fmt::format("tickAfter({}, {})", time(every.first, Spacing::Tight),
                                                   goTime(every.period, Spacing::Tight));
  if (count == kEndless && !mayFail(pc)) {
    stepLine(pc, fmt::format("for range {} {{", ticker), "chanrecv");
    indented([&] { steps(pc + 1, loop.end - 1); });
    line("}");
    return;
  }
  const std::string name = locals_.take("ticks");
  line(fmt::format("{} := {}", name, ticker));
  braces(loopHead(count), [&] {
    if (mayFail(pc)) {
      checkedCall(pc, fmt::format("recvCtx({}, {})", context(), name), "recvCtx selectgo");
    } else {
      stepLine(pc, "<-" + name, "chanrecv");
    }
    steps(pc + 1, loop.end - 1);
  });
}

void FunctionWriter::write(Pc pc, const step::Range& range) {
  const std::string& channel = shared_.channels[range.channel.index];
  if (mayFail(pc)) {
    line("for {");
  } else {
    stepLine(pc, fmt::format("for range {} {{", channel), "chanrecv");
  }
  indented([&] {
    if (mayFail(pc)) {
      stepLine(pc, fmt::format("_, {}nextCtx({}, {})", assignError(), context(), channel),
               "nextCtx selectgo");
      folded("if err == errClosed", {"break"});
      check(pc);
    }
    steps(pc + 1, range.exit - 1);
  });
  line("}");
}

void FunctionWriter::write(Pc pc, const step::Choose& choose) {
  const std::string chosen =
      choose.by ? size(*choose.by) : fmt::format("byWeight({})", fmt::join(choose.weights, ", "));
  stepLine(pc, fmt::format("switch {} {{", chosen));
  for (std::size_t index = 0; index < choose.branches.size(); ++index) {
    line(fmt::format("case {}:", index));
    branch(pc, choose.branches, index);
  }
  line("}");
}

void FunctionWriter::write(Pc pc, const step::Nth& nth) {
  const std::string counter = shared_.identifiers.take("visits");
  listing_.data += fmt::format("\nvar {} int64 = {}\n", counter, nth.from);
  stepLine(pc, fmt::format("if isNth(&{}, {}) {{", counter, nth.period));
  branch(pc, nth.branches, 0);
  if (nth.branches[1] + 1 < scenario_.code[pc].end) {
    line("} else {");
    branch(pc, nth.branches, 1);
  }
  line("}");
}

void FunctionWriter::write(Pc pc, const step::Draw& draw) {
  stepLine(pc, fmt::format("nextRow({})", goString(scenario_.tables[draw.table.index].name)));
  block(pc);
}

// The network

FunctionWriter::SocketCall FunctionWriter::socketCall(Pc pc, const std::string& socket,
                                                      const std::string& argument) {
  struct Spellings {
    std::string_view method, netpoll, blocking, busy;
  };
  const Instruction& instruction = scenario_.code[pc];
  Spellings spelled{"Accept", "ln.Accept FD.Accept", "blockingAccept", "busyAccept"};
  if (instruction.is<step::Read>()) spelled = {"Read", "conn.Read FD.Read", "blockingRead", "busyRead"};
  if (instruction.is<step::Write>()) spelled = {"Write", "conn.Write FD.Write", "blockingWrite", "busyWrite"};
  const std::string receiver = instruction.timed ? fmt::format("until({}, {})", context(), socket) : socket;
  const auto byHelper = [&](std::string_view helper) {
    return SocketCall{fmt::format("{}({}{}{})", helper, receiver, argument.empty() ? "" : ", ", argument),
                      helper};
  };
  switch (scenario_.policy.ioModel) {
    case IoModel::Blocking:
      return byHelper(spelled.blocking);
    case IoModel::BusyPoll:
      return byHelper(spelled.busy);
    case IoModel::Netpoll:
      break;
  }
  return {fmt::format("{}.{}({})", receiver, spelled.method, argument), spelled.netpoll};
}

void FunctionWriter::write(Pc pc, const step::Serve& serve) {
  constexpr std::uint32_t kFirstPort = 8080;
  const std::string listener = locals_.take("ln");
  std::array<LineIndex, 3>& parts = listing_.steps[pc];
  parts[static_cast<std::size_t>(StepPart::Listen)] =
      line(fmt::format(R"({}, _ := net.Listen("tcp", ":{}"))", listener, kFirstPort + serve.listener.index),
           "net.Listen netFD.listenStream");
  const std::string call = fmt::format("{}({})", listing_.functions[serve.program.index].name,
                                       withCommas(arguments(serve.program.index, false, "conn")));
  braces("for", [&] {
    const SocketCall accept = socketCall(pc, listener, "");
    stepLine(pc, (mayFail(pc) ? declareWithError("conn") : "conn, _ := ") + accept.text, accept.calls);
    if (mayFail(pc)) folded("if err != nil", {"break"});
    const bool closes = shared_.signatures[serve.program.index].closesConnection();
    parts[static_cast<std::size_t>(StepPart::Start)] =
        line(closes ? "go " + call : fmt::format("go func() {{ {}; conn.Close() }}()", call), "newproc");
  });
  if (!mayFail(pc)) return;
  line(listener + ".Close()");
  if (scenario_.code[pc].onError != 0) return handler(pc);
  for (const std::string& statement : leaving(around_.context + ".Err()")) line(statement);
}

void FunctionWriter::connectedBlock(Pc pc, const std::string& connection, const std::string& closing,
                                    std::string_view calls, const std::string& cleanup) {
  check(pc, [&] {
    const std::string outer = std::exchange(around_.connection, connection);
    closedBlock(pc, closing, calls, cleanup);
    around_.connection = outer;
  });
}

void FunctionWriter::write(Pc pc, const step::Dial& dial) {
  const std::string name = locals_.take(scenario_.backends[dial.backend.index].name, "peer");
  const std::string address = addressOf(scenario_, dial.backend);
  if (scenario_.code[pc].timed) {
    stepLine(pc, fmt::format("{}dialCtx({}, {})", declareWithError(name), context(), address),
             "dialCtx netFD.connect");
  } else {
    stepLine(pc, fmt::format(R"({}net.Dial("tcp", {}))", declareWithError(name), address),
             "net.Dial netFD.connect");
  }
  connectedBlock(pc, name, name + ".Close()", "conn.Close", "");
}

void FunctionWriter::transfer(Pc pc, const Distribution& bytes) {
  std::string buffer = "buf";
  if (bytes.shape != Distribution::Shape::Fixed) {
    buffer = fmt::format("make([]byte, {})", amount(bytes, false, Spacing::Tight));
  } else if (bytes.first != bufferSize_) {
    buffer = fmt::format("buf[:{}]", goSize(bytes.first, Spacing::Tight));
  }
  const SocketCall call = socketCall(pc, around_.connection, buffer);
  checkedCall(pc, call.text, call.calls, "_, ");
}

void FunctionWriter::write(Pc pc, const step::Read& read) { transfer(pc, read.size); }
void FunctionWriter::write(Pc pc, const step::Write& sent) { transfer(pc, sent.size); }

void FunctionWriter::write(Pc pc, const step::Close& /*close*/) {
  checkedCall(pc, around_.connection + ".Close()", "conn.Close");
}

void FunctionWriter::write(Pc pc, const step::Deadline& deadline) {
  std::string_view call = "conn.SetDeadline";
  if (deadline.direction == Direction::Read) call = "conn.SetReadDeadline";
  if (deadline.direction == Direction::Write) call = "conn.SetWriteDeadline";
  const std::string when = deadline.time.first == kForever
                               ? "time.Time{}"
                               : fmt::format("in({})", amount(deadline.time, true, Spacing::Wide));
  checkedCall(pc, fmt::format("{}{}({})", around_.connection, call.substr(call.find('.')), when), call);
}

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

// Measuring

void FunctionWriter::write(Pc pc, const step::Mark& mark) {
  stepLine(pc, fmt::format("mark({})", label(mark.label)));
}

void FunctionWriter::write(Pc pc, const step::Span& span) {
  const std::string name = locals_.take("span");
  stepLine(pc, fmt::format("{} := trace.StartRegion({}, {})", name, context(), label(span.label)));
  closedBlock(pc, name + ".End()", "");
}

void FunctionWriter::write(Pc pc, const step::Task& task) {
  const std::string name = locals_.take("task");
  stepLine(pc, fmt::format("_, {} := trace.NewTask({}, {})", name, context(), label(task.label)));
  closedBlock(pc, name + ".End()", "");
}

}  // namespace gmpsim
