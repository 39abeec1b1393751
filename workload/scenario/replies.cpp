// Chooses each client group's framing, and finds sizes that plainly cannot match.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "workload/scenario/sections.hpp"

namespace gmpsim {
namespace {

bool isFixed(const Distribution& amount) { return amount.shape == Distribution::Shape::Fixed; }

bool movesBytes(const Instruction& step) { return step.op == Op::Read || step.op == Op::Write; }

// Visits the steps of a program that are outside every dial, and so on the connection that it was given.
template <class Visit>
void forEachOwnStep(const Scenario& scenario, const Program& program, const Visit& visit) {
  for (Pc pc = program.entry; scenario.code[pc].op != Op::Return;) {
    const Instruction& step = scenario.code[pc];
    visit(step);
    pc = step.op == Op::Dial ? step.end : pc + 1;
  }
}

// Goes from each program that moves bytes up to all that start it, directly or not.
void findSharing(Scenario& scenario) {
  std::vector<std::vector<std::uint32_t>> starters(scenario.programs.size());
  std::vector<std::uint32_t> pending;
  for (std::uint32_t index = 0; index < scenario.programs.size(); ++index) {
    forEachOwnStep(scenario, scenario.programs[index], [&](const Instruction& step) {
      if (step.op == Op::Go) starters[step.target].push_back(index);
      if (movesBytes(step)) pending.push_back(index);
    });
  }
  while (!pending.empty()) {
    const std::vector<std::uint32_t> above = std::exchange(starters[pending.back()], {});
    pending.pop_back();
    for (const std::uint32_t starter : above) {
      scenario.programs[starter].sharesConnection = true;
      pending.push_back(starter);
    }
  }
}

// One turn of a plain server: it reads so many bytes, and then writes so many.
struct Exchange {
  std::int64_t reads = 0;
  std::int64_t writes = 0;
  bool repeats = false;

  bool operator==(const Exchange&) const = default;
};

// A server is plain if all its reads and then all its writes lie on one straight line, with fixed sizes.
std::optional<Exchange> plainExchange(const Scenario& scenario, const Program& program) {
  std::vector<Pc> transfers;
  forEachOwnStep(scenario, program, [&](const Instruction& step) {
    if (movesBytes(step)) transfers.push_back(static_cast<Pc>(&step - scenario.code.data()));
  });
  if (program.sharesConnection || transfers.empty()) return std::nullopt;
  Exchange exchange;
  std::size_t met = 0;
  for (Pc pc = program.entry; pc <= transfers.back();) {
    const Instruction& step = scenario.code[pc];
    if (movesBytes(step)) {
      const bool readsAfterWriting = step.op == Op::Read && exchange.writes > 0;
      if (!isFixed(step.amount) || step.onError != 0 || readsAfterWriting) return std::nullopt;
      (step.op == Op::Read ? exchange.reads : exchange.writes) += step.amount.first;
      ++met;
    }
    const bool holdsAll = step.op == Op::Repeat && pc < transfers.front() && transfers.back() < step.end;
    exchange.repeats |= holdsAll && step.count != 1;
    const bool leaves = step.op == Op::Jump || step.op == Op::Dial || step.op == Op::Choose ||
                        step.op == Op::Select || (step.op == Op::Repeat && !holdsAll);
    pc = leaves ? step.end : pc + 1;
  }
  const bool plain = met == transfers.size() && exchange.reads > 0 && exchange.writes > 0 &&
                     exchange.writes <= limits::kTransferBytes;
  return plain ? std::optional(exchange) : std::nullopt;
}

// By listener. Several `serve` steps may name one, and are plain only if they agree.
std::vector<std::optional<Exchange>> plainServers(const Scenario& scenario) {
  std::vector<std::optional<Exchange>> byProgram;
  byProgram.reserve(scenario.programs.size());
  for (const Program& program : scenario.programs) byProgram.push_back(plainExchange(scenario, program));
  std::vector<std::optional<Exchange>> byListener(scenario.listeners.size());
  std::vector<bool> served(scenario.listeners.size());
  for (const Instruction& step : scenario.code) {
    if (step.op != Op::Serve) continue;
    const bool agrees = !served[step.listener] || byListener[step.listener] == byProgram[step.target];
    byListener[step.listener] = agrees ? byProgram[step.target] : std::nullopt;
    served[step.listener] = true;
  }
  return byListener;
}

WriteOutlook either(WriteOutlook a, WriteOutlook b) {
  return {a.mayWrite || b.mayWrite, a.mayEndTurn || b.mayEndTurn};
}

// Only a RepeatEnd leads backwards, so one pass from the end has each answer before it is needed. Errors are
// left out: a reply that an error cuts short has no end.
void lookAhead(std::vector<Instruction>& code) {
  Pc nextRead = static_cast<Pc>(code.size());
  std::vector<Pc> nextReadFrom(code.size() + 1, nextRead);
  for (Pc pc = static_cast<Pc>(code.size()); pc-- > 0;) {
    Instruction& step = code[pc];
    if (step.op == Op::Read) nextRead = pc;
    if (step.op == Op::Dial) nextRead = nextReadFrom[step.end];
    nextReadFrom[pc] = nextRead;
    switch (step.op) {
      case Op::Read:
      case Op::Close:
      case Op::Serve:
      case Op::Return:
        break;
      case Op::Write:
        step.outlook.mayWrite = true;
        break;
      case Op::RepeatEnd:
        step.outlook.mayEndTurn = true;
        break;
      case Op::Jump:
      case Op::Dial:
        step.outlook = code[step.end].outlook;
        break;
      case Op::Choose:
      case Op::Select:
        for (const Branch& branch : step.branches) {
          if (step.op == Op::Select || branch.weight > 0)
            step.outlook = either(step.outlook, code[branch.pc].outlook);
        }
        break;
      case Op::Repeat: {
        const WriteOutlook turn = step.count == 0 ? WriteOutlook{false, true} : code[pc + 1].outlook;
        const bool mayLeave = turn.mayEndTurn && step.count != kEndless;
        step.outlook = either({turn.mayWrite, false}, mayLeave ? code[step.end].outlook : WriteOutlook());
        step.repliesEachTurn = step.count == kEndless && nextRead >= step.end;
        break;
      }
      default:
        step.outlook = code[pc + 1].outlook;
    }
  }
}

// Empty if the sizes can match.
std::string mismatchOf(const ClientGroup& group, bool receiveIsGiven, const Exchange& server) {
  const std::int64_t send = group.send.first;
  const std::int64_t receive = group.receive.first;
  if (!isFixed(group.send) || !isFixed(group.receive) || receive == 0) return "";
  // A client that asks once, or is served once, may leave bytes over: nothing follows for them to upset.
  const bool once = group.requests == 1 || !server.repeats;
  const std::string sizes = fmt::format("the server reads {} bytes and then writes {}",
                                        formatCount(server.reads), formatCount(server.writes));
  if (!receiveIsGiven) {
    if (send == server.reads || (once && send > server.reads)) return "";
    return fmt::format(
        R"(each request is {} bytes, but {}; make "send" and the read the same size, or give "receive" the )"
        "size of the whole reply",
        formatCount(send), sizes);
  }
  // A server may well stream a request, or answer several at once, if the two sides stay in step.
  if (once || __int128_t{receive} * server.reads == __int128_t{send} * server.writes) return "";
  return fmt::format(
      R"(each request sends {} bytes and waits for {}, but {}; make the sizes agree, or leave "receive" out)",
      formatCount(send), formatCount(receive), sizes);
}

}  // namespace

void frameReplies(const Field& root, Scenario& scenario) {
  if (scenario.clients.empty()) return;
  findSharing(scenario);
  lookAhead(scenario.code);
  const std::vector<std::optional<Exchange>> servers = plainServers(scenario);
  const Field section = root.require("clients", "");
  for (ClientGroup& group : scenario.clients) {
    const Field field = section.require(group.name, "");
    const std::optional<Field> receive = field.find("receive");
    const std::optional<Exchange>& server = servers[group.listener];
    group.framing = receive || group.scripted ? Framing::Checked : Framing::Reported;
    if (!server || group.scripted) continue;
    const std::string mismatch = mismatchOf(group, receive.has_value(), *server);
    if (!mismatch.empty() && !scenario.refusal)
      scenario.refusal = receive.value_or(field.find("send").value_or(field)).mistake(mismatch);
    if (!isFixed(group.send) || group.send.first != server->reads) continue;
    if (!receive) group.receive = Distribution::fixed(server->writes);
    if (isFixed(group.receive) && group.receive.first == server->writes) group.framing = Framing::Known;
  }
}

}  // namespace gmpsim
