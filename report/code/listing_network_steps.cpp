// The Go of the steps that use sockets, which depends on the policy's I/O model.
#include <fmt/format.h>

#include <utility>

#include "report/code/function_writer.hpp"

namespace gmpsim {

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

}  // namespace gmpsim
