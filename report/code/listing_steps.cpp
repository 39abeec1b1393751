// The Go that each kind of step stands for, and the functions that it calls on its way into the runtime.
// The steps of the network are in listing_network_steps.cpp, and those of channels, locks, timeouts and jobs
// in listing_sync_steps.cpp.
#include <fmt/format.h>

#include "report/code/function_writer.hpp"

namespace gmpsim {

void FunctionWriter::steps(Pc from, Pc to) {
  for (Pc pc = from; pc < to; pc = endOfStep(scenario_.code, pc))
    std::visit([this, pc](const auto& typed) { this->write(pc, typed); }, scenario_.code[pc].step);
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
