// The statements that any step is made of: lines, blocks, the handling of errors, and amounts.
#include "report/code/function_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gmpsim {

std::string addressOf(const Scenario& scenario, BackendRef backend) {
  return goString(scenario.backends[backend.index].name + ":80");
}

std::string withCommas(const std::vector<std::string>& items) {
  return fmt::format("{}", fmt::join(items, ", "));
}

void FunctionWriter::writeFunction() {
  const Program& program = scenario_.programs[program_];
  const Declarations::Signature& signature = shared_.signatures[program_];
  CodeFunction& function = listing_.functions[program_];
  std::vector<std::string> parameters;
  if (signature.takesContext) parameters.emplace_back("ctx context.Context");
  if (signature.takesConnection) parameters.emplace_back("conn net.Conn");
  around_.returnsError = signature.isJob;
  function.first = line(fmt::format("func {}({}) {}{{", function.name, withCommas(parameters),
                                    signature.isJob ? "error " : ""));
  indented([&] {
    if (signature.closesConnection()) stepLine(program.exit, "defer conn.Close()", "conn.Close");
    declareLocals();
    steps(program.entry, program.exit);
    if (signature.isJob) line("return nil");
  });
  function.last = line("}");
  // What has no line of its own, such as a jump, shares that of the step before it.
  if (!signature.closesConnection()) listing_.steps[program.exit][0] = function.last;
  for (Pc pc = program.entry; pc <= program.exit; ++pc) {
    std::array<LineIndex, 3>& parts = listing_.steps[pc];
    if (parts[0] == kNoLine) parts[0] = pc == program.entry ? function.first : listing_.lineOf(pc - 1);
    std::replace(parts.begin(), parts.end(), kNoLine, LineIndex{parts[0]});
  }
}

void FunctionWriter::declareLocals() {
  const Program& program = scenario_.programs[program_];
  const auto makeRoom = [this](const Distribution& bytes) {
    if (bytes.shape == Distribution::Shape::Fixed) bufferSize_ = std::max(bufferSize_, bytes.first);
  };
  for (Pc pc = program.entry; pc < program.exit; ++pc) {
    const Instruction& instruction = scenario_.code[pc];
    waits_ |= instruction.is<step::Wait>();
    if (const auto* read = instruction.as<step::Read>()) makeRoom(read->size);
    if (const auto* sent = instruction.as<step::Write>()) makeRoom(sent->size);
  }
  if (waits_) line("var wg sync.WaitGroup");
  if (program.awaits) line("var pending Answers");
  if (bufferSize_ >= 0) line(fmt::format("buf := make([]byte, {})", goSize(bufferSize_, Spacing::Tight)));
}

LineIndex FunctionWriter::line(std::string text, std::string_view calls) {
  listing_.lines.push_back({indent_, std::move(text), {}, calls});
  return static_cast<LineIndex>(listing_.lines.size() - 1);
}

void FunctionWriter::stepLine(Pc pc, std::string text, std::string_view calls) {
  listing_.steps[pc][0] = line(std::move(text), calls);
}

void FunctionWriter::folded(const std::string& head, const std::vector<std::string>& statements) {
  line(statements.empty() ? head + " {}" : fmt::format("{} {{ {} }}", head, fmt::join(statements, "; ")));
  std::vector<std::string>& unfolded = listing_.lines.back().unfolded;
  unfolded.push_back(head + " {");
  for (const std::string& statement : statements) unfolded.push_back('\t' + statement);
  unfolded.emplace_back("}");
}

void FunctionWriter::indented(const Body& body) {
  const bool declaredOutside = std::exchange(errorDeclared_, false);
  ++indent_;
  body();
  --indent_;
  errorDeclared_ = declaredOutside;
}

void FunctionWriter::braces(const std::string& head, const Body& body) {
  line(head + " {");
  indented(body);
  line("}");
}

void FunctionWriter::branch(Pc pc, const std::vector<Pc>& branches, std::size_t index) {
  const Pc end = index + 1 < branches.size() ? branches[index + 1] : scenario_.code[pc].end;
  indented([&] { steps(branches[index], end - 1); });
}

void FunctionWriter::block(Pc pc) { steps(pc + 1, scenario_.code[pc].end - 1); }

void FunctionWriter::closedBlock(Pc pc, const std::string& closing, std::string_view calls,
                                 const std::string& cleanup) {
  around_.cleanups.push_back(cleanup.empty() ? closing : cleanup);
  block(pc);
  around_.cleanups.pop_back();
  stepLine(scenario_.code[pc].end - 1, closing, calls);
}

// An error inside it goes no further than the closure's caller.
void FunctionWriter::closure(Pc pc, const std::string& opening, const std::string& closing,
                             std::string_view calls, const Body& body) {
  stepLine(pc, assignError() + opening + "func() error {", calls);
  const Surroundings outside = around_;
  around_.cleanups.clear();
  around_.returnsError = true;
  indented([&] {
    body();
    line("return nil");
  });
  around_ = outside;
  line(closing);
  check(pc);
}

std::string FunctionWriter::loopHead(std::int64_t count, std::string_view condition) {
  return count == kEndless ? "for" : fmt::format("for i := 0; i < {}{}; i++", count, condition);
}

void FunctionWriter::repeated(std::int64_t count, const Body& body) {
  if (count == 1) return body();
  braces(loopHead(count), body);
}

std::string FunctionWriter::assignError() {
  return std::exchange(errorDeclared_, true) ? "err = " : "err := ";
}

std::string FunctionWriter::declareWithError(const std::string& name) {
  errorDeclared_ = true;
  return name + ", err := ";
}

std::vector<std::string> FunctionWriter::leaving(const std::string& error) const {
  std::vector<std::string> statements(around_.cleanups.rbegin(), around_.cleanups.rend());
  statements.push_back(around_.returnsError ? "return " + error : "return");
  return statements;
}

// Of a step that does no I/O.
bool FunctionWriter::mayFail(Pc pc) const {
  const Instruction& instruction = scenario_.code[pc];
  return instruction.onError != 0 || (instruction.timed && instruction.endsAtTimeout());
}

void FunctionWriter::handler(Pc pc) { steps(scenario_.code[pc].onError, endOfStep(scenario_.code, pc)); }

void FunctionWriter::check(Pc pc, const Body& success, const std::string& failed, const std::string& error) {
  if (scenario_.code[pc].onError == 0) {
    folded("if " + failed, leaving(error));
    if (success) success();
    return;
  }
  line("if " + failed + " {");
  indented([&] { handler(pc); });
  if (success) {
    line("} else {");
    indented(success);
  }
  line("}");
}

void FunctionWriter::checkedCall(Pc pc, const std::string& call, std::string_view calls,
                                 std::string_view ignored) {
  const bool returnsAnyway = pc + 1 == scenario_.programs[program_].exit && !around_.returnsError;
  if (returnsAnyway) return stepLine(pc, call, calls);
  stepLine(pc, std::string(ignored) + assignError() + call, calls);
  check(pc);
}

std::string FunctionWriter::context() {
  usedContexts_.insert(around_.context);
  return around_.context;
}

std::vector<std::string> FunctionWriter::arguments(std::uint32_t program, bool inherits,
                                                   const std::string& connection) {
  std::vector<std::string> values;
  if (shared_.signatures[program].takesContext)
    values.push_back(inherits ? context() : "context.Background()");
  if (shared_.signatures[program].takesConnection) values.push_back(connection);
  return values;
}

std::string FunctionWriter::amount(const Distribution& distribution, bool isTime, Spacing spacing) {
  constexpr std::size_t kMostShownSamples = 4;
  const auto spelled = isTime ? goTime : goSize;
  const auto both = [&](std::string_view function) {
    return fmt::format("{}({}, {})", function, spelled(distribution.first, Spacing::Tight),
                       spelled(distribution.second, Spacing::Tight));
  };
  switch (distribution.shape) {
    case Distribution::Shape::Exponential:
      return fmt::format("exp({})", spelled(distribution.first, spacing));
    case Distribution::Shape::Uniform:
      return both("uniform");
    case Distribution::Shape::Lognormal:
      return both("lognormal");
    case Distribution::Shape::Column: {
      const AmountTable& table = scenario_.tables[distribution.table];
      return fmt::format("{}({})", isTime ? "rowTime" : "rowInt",
                         goString(table.name + '.' + table.columns[distribution.column].name));
    }
    case Distribution::Shape::Samples: {
      const std::vector<std::int64_t>& samples = distribution.samples;
      if (samples.size() > kMostShownSamples) {
        const std::string name = shared_.identifiers.take("samples");
        listing_.data += fmt::format("\nvar {} = []{}{{{}}}\n", name, isTime ? "time.Duration" : "int",
                                     fmt::join(samples, ", "));
        return fmt::format("oneOf({}...)", name);
      }
      std::vector<std::string> values(samples.size());
      std::transform(samples.begin(), samples.end(), values.begin(), [&](std::int64_t sample) {
        return spelled(sample, samples.size() > 1 ? Spacing::Tight : spacing);
      });
      return fmt::format("oneOf({})", withCommas(values));
    }
    case Distribution::Shape::Fixed:
      break;
  }
  return spelled(distribution.first, spacing);
}

// A time that stands alone has room for the units that every Go programmer knows.
std::string FunctionWriter::time(const Distribution& distribution, Spacing spacing) {
  const bool alone = distribution.shape == Distribution::Shape::Fixed && spacing == Spacing::Wide;
  return alone ? goTimeInFull(distribution.first) : amount(distribution, true, spacing);
}

}  // namespace gmpsim
