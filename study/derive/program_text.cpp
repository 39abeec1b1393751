#include "study/derive/program_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/text.hpp"
#include "core/json/quote.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// More than any client library keeps, so that only the pools which the trace shows can fill.
constexpr int kKeptConnections = 100'000;

const char* holdWordOf(const Step& step, const Resource& resource) {
  if (resource.isPool) return "use";
  return step.shared ? "rlock" : "lock";
}

const char* startOptionOf(const Step& step) {
  if (step.forwards) return R"(, "forward": true)";
  return step.awaited ? "" : R"(, "detach": true)";
}

class ProgramWriter {
 public:
  ProgramWriter(const Model& model, Code& code, Labels& labels, Index rootKind, Sections& sections)
      : model_(model),
        code_(code),
        labels_(labels),
        sections_(sections),
        root_(rootKind),
        table_(labels.kinds[rootKind]),
        outline_(outlineOf(model, code, rootKind)) {}

  std::string run() {
    for (const auto& [kind, nodes] : outline_.programs) {
      if (kind != root_)
        programs_[kind] = labels_.others.take(fmt::format("{}_{}", table_, labels_.kinds[kind]));
    }
    const Lines body = writeProgram(root_);
    for (const auto& [kind, name] : programs_) {
      sections_.programs.add(writeProgram(kind).enclosed(jsonString(name) + ": [", "]"),
                             model_.kinds[kind].function);
    }
    if (columns_.empty()) return blockText(R"("repeat": 1)", body);
    sections_.tables.add(columns_.enclosed(jsonString(table_) + ": {", "}"));
    return blockText(fmt::format(R"("draw": {})", jsonString(table_)), body);
  }

 private:
  [[nodiscard]] std::string cellsOf(const Column& column) const {
    fmt::memory_buffer text;
    auto out = std::back_inserter(text);
    std::size_t first = 0;
    for (Index row = 0; row < outline_.rows; ++row) {
      std::size_t last = first;
      while (last < column.rows.size() && column.rows[last] == row) ++last;
      const std::span values(column.values.data() + first, last - first);
      if (row > 0) text.push_back(',');
      if (values.size() == 1) {
        fmt::format_to(out, "{}", values.front());
      } else {
        fmt::format_to(out, "[{}]", fmt::join(values, ","));
      }
      first = last;
    }
    return fmt::to_string(text);
  }

  std::string from(const Column& column, const std::string& what) {
    const std::string name = columnNames_.take(what);
    columns_.add(fmt::format("{}: [{}]", jsonString(name), cellsOf(column)));
    return fmt::format(R"({{"from": {}}})", jsonString(fmt::format("{}.{}", table_, name)));
  }

  std::string timeOf(const Column& column, const std::string& what) {
    return column.isConstant() ? timeText(column.values.front()) : from(column, what);
  }

  static std::string spreadOf(const Column& column) {
    if (column.isConstant()) return "";
    return fmt::format("median {}, longest {}", formatDuration(median(column.values)),
                       formatDuration(quantile(column.values, 1)));
  }

  std::string comment(NameId stack, const std::string& more = "") {
    const std::string place = code_.describe(stack);
    return place.empty() || more.empty() ? place + more : fmt::format("{}; {}", place, more);
  }

  void writeWork(const Node& node, Lines& lines) {
    const Duration work = node.work.sum();
    if (work == 0) return;
    const auto rate = std::llround(std::min(shareOf(node.allocated, work) * kSecond, 1e12));
    const std::string allocates = rate > 0 ? fmt::format(R"(, "alloc_rate": {})", roundSize(rate)) : "";
    lines.add(fmt::format(R"({{"cpu": {}{}{}}})", timeOf(node.work, "cpu"), allocates, whileMarking_),
              comment(commonest(node.sightings), spreadOf(node.work)));
  }

  std::string callText(const Node& node) {
    const std::string name = labels_.others.take(shortName(code_.functionOf(node.step.stack)) + "_backend");
    sections_.backends.add(
        fmt::format(R"({}: {{"delay": {}}})", jsonString(name), timeOf(node.amount, "answer")),
        comment(node.step.stack, spreadOf(node.amount)));
    sections_.pools.add(fmt::format(R"({0}: {{"size": {1}, "to": {0}}})", jsonString(name), kKeptConnections),
                        "the connections to that backend");
    return fmt::format(R"({{"use": {}, "do": [{{"write": 64}}, {{"read": 64}}]}})", jsonString(name));
  }

  std::string holdText(const Node& node) {
    const Step& step = node.step;
    const Resource& resource = model_.resources[step.object];
    const char* word = holdWordOf(step, resource);
    const std::string& name = labels_.resources[step.object];
    const Lines inside = write(node.inside);
    const auto hold = [&](const std::string& held) {
      return blockText(fmt::format(R"("{}": {})", word, jsonString(held)), inside);
    };
    if (resource.isPool || resource.size == 1) return hold(name);
    Lines shards;
    for (std::int64_t shard = 0; shard < resource.size; ++shard)
      shards.add(fmt::format(R"({{"do": [{}]}})", hold(fmt::format("{}_{}", name, shard))));
    return shards.enclosed(R"({"choose": [)", "]}");
  }

  std::string startText(const Node& node) {
    const Step& step = node.step;
    const std::string program = jsonString(programs_.at(node.childKind));
    const char* manner = startOptionOf(step);
    if (step.kind == StepKind::Go) return fmt::format(R"({{"go": {}{}}})", program, manner);
    const std::string& queue = labels_.kinds[model_.queues[step.object].kind];
    return fmt::format(R"({{"submit": {}, "with": {}{}}})", jsonString(queue), program, manner);
  }

  void writeStep(const Node& node, Lines& lines) {
    const Step& step = node.step;
    const auto lasting = [&](const char* word, const char* more = "") {
      lines.add(fmt::format(R"({{"{}": {}}})", word, timeOf(node.amount, word)),
                comment(step.stack, spreadOf(node.amount) + more));
    };
    const auto plain = [&](std::string text) { lines.add(std::move(text), comment(step.stack)); };
    switch (step.kind) {
      case StepKind::Pass:
      case StepKind::Sighting:
      case StepKind::Release:
        return;
      case StepKind::Syscall:
        return lasting("syscall");
      case StepKind::Cgo:
        return lasting("cgo");
      case StepKind::Sleep:
      case StepKind::Rest:
        return lasting("sleep", step.unexplained ? " (a wait for another goroutine, kept as it was)" : "");
      case StepKind::Yield:
        return plain(R"("yield")");
      case StepKind::Collect:
        return plain(R"("gc")");
      case StepKind::Backend:
        return plain(callText(node));
      case StepKind::Go:
      case StepKind::Submit:
        return plain(startText(node));
      case StepKind::Join:
        return plain(R"("wait")");
      case StepKind::Await:
        return plain(R"("await")");
      case StepKind::Acquire:
        return plain(holdText(node));
      case StepKind::Reply:
        return lines.add(R"({"write": 64})", "the reply");
    }
  }

  Lines repeated(const Column& times, Lines body) {
    if (body.empty() || (times.isConstant() && times.values.front() == 1)) return body;
    const double mean = shareOf(times.sum(), times.values.size());
    Lines lines;
    if (times.isConstant()) {
      lines.add(blockText(fmt::format(R"("repeat": {})", times.values.front()), body));
    } else {
      lines.add(blockText(fmt::format(R"("repeat": {})", from(times, "times")), body),
                mean < 0.5 ? fmt::format("once in {:.0f}", 1 / mean)
                           : fmt::format("{:.3g} times on average", mean));
    }
    return lines;
  }

  Lines writeNode(const Node& node) {
    Lines body;
    writeWork(node, body);
    writeStep(node, body);
    return repeated(node.times, std::move(body));
  }

  Lines write(const std::vector<Node>& nodes) {
    Lines lines;
    for (std::size_t first = 0; first < nodes.size();) {
      const std::size_t end = std::max(nodes[first].loopEnd, first + 1);
      Lines body;
      for (std::size_t i = first; i < end; ++i) body.append(writeNode(nodes[i]));
      lines.append(nodes[first].loopEnd == 0 ? std::move(body)
                                             : repeated(nodes[first].turns, std::move(body)));
      first = end;
    }
    return lines;
  }

  Lines writeProgram(Index kind) {
    const double slowdown = model_.kinds[kind].whileMarking;
    whileMarking_ = slowdown > 1 ? fmt::format(R"(, "while_marking": {})", slowdown) : "";
    return write(outline_.programs[kind]);
  }

  const Model& model_;
  Code& code_;
  Labels& labels_;
  Sections& sections_;
  const Index root_;
  const std::string table_;
  Outline outline_;
  std::map<Index, std::string> programs_;  // by kind
  std::string whileMarking_;               // the option of each cpu step of the program in hand
  Lines columns_;
  UniqueNames columnNames_;
};

}  // namespace

std::string writePrograms(const Model& model, Code& code, Labels& labels, Index rootKind,
                          Sections& sections) {
  return ProgramWriter(model, code, labels, rootKind, sections).run();
}

}  // namespace gmpsim::derive
