// gmpsim derive: drafts a scenario from a Go trace, and says how close the draft comes.
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "cli/command_list.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/summary_text.hpp"
#include "report/table.hpp"
#include "sim/simulate.hpp"
#include "study/derive/derive.hpp"

namespace gmpsim::cli {
namespace {

struct ComparedFigure {
  const char* label;
  const char* key;
  double (*of)(const Figures&);
  std::string (*text)(double);
};

std::string cpusText(double cpus) { return fmt::format("{:.3g} CPUs", cpus); }
std::string waitText(double nanoseconds) { return formatDuration(std::llround(nanoseconds)); }
std::string perSecondText(double rate) {
  return (rate < 100 ? fmt::format("{:.3g}", rate) : formatCount(std::llround(rate))) + "/s";
}
template <int Percent>
double waitAt(const Figures& figures) {
  return static_cast<double>(figures.waits.percentile(Percent / 100.0));
}

constexpr ComparedFigure kComparedFigures[] = {
    {"CPU use (fitted)", "cpus", [](const Figures& f) { return f.cpus(); }, cpusText},
    {"Ps held", "procs_held", [](const Figures& f) { return f.perSecond(f.procsHeld) / 1e9; }, cpusText},
    {"scheduler wait, p50", "runnable_wait_p50_ns", waitAt<50>, waitText},
    {"scheduler wait, p90 (fitted)", "runnable_wait_p90_ns", waitAt<90>, waitText},
    {"scheduler wait, p99", "runnable_wait_p99_ns", waitAt<99>, waitText},
    {"switches", "switches_per_second", [](const Figures& f) { return f.perSecond(f.waits.count()); },
     perSecondText},
    {"GC cycles", "gc_cycles_per_second", [](const Figures& f) { return f.perSecond(f.gcCycles); },
     perSecondText},
};

class DeriveCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Draft a scenario from a Go trace, and tell how close it comes",
            "gmpsim derive server.trace -o server.json\ngmpsim sweep server.json --vary "
            "runtime.gomaxprocs=1,2,4"};
  }

  void declare(Options& options) override {
    options.input("TRACE", input_, "An execution trace of Go 1.22 to 1.26");
    options
        .output("-o,--output", "SCENARIO", output_, FileKind::Scenario,
                "The file to write; - is standard output")
        .required = true;
    options.range(range_);
  }

  Status run(Console& console) override {
    OutputFile out(output_);
    Progress* progress = console.progress("deriving");
    const auto read = [&](TraceSink& sink) {
      readTrace(input_, sink, progress, range_);
      console.stopIfCancelled();
    };
    const auto simulate = [&](const Scenario& scenario, TraceSink& sink) {
      sim::simulate(scenario, sink);
      console.stopIfCancelled();
    };
    const Derivation derivation = deriveScenario(read, input_, simulate, progress);
    out.write(derivation.scenario);
    out.commit();
    if (console.json()) {
      console.printJson(asJson(derivation));
    } else {
      console.print(asText(derivation));
    }
    return Status::Fine;
  }

 private:
  [[nodiscard]] nlohmann::ordered_json asJson(const Derivation& derivation) const {
    nlohmann::ordered_json document;
    document["output"] = output_;
    document["groups"] = derivation.groups;
    document["simulations"] = derivation.simulations;
    document["close"] = derivation.isClose();
    document["cpu_ratio"] = derivation.cpuRatio();
    document["runnable_wait_p90_ratio"] = derivation.waitRatio();
    for (const ComparedFigure& figure : kComparedFigures) {
      document["trace"][figure.key] = figure.of(derivation.trace);
      document["draft"][figure.key] = figure.of(derivation.draft);
    }
    document["notes"] = derivation.notes;
    return document;
  }

  [[nodiscard]] std::string asText(const Derivation& derivation) const {
    std::string text = fmt::format("wrote {}: {} group{} of goroutines\n", printable(output_),
                                   derivation.groups, derivation.groups == 1 ? "" : "s");
    for (const std::string& note : derivation.notes) text += "note: " + printable(note) + '\n';
    TextTable table("lr");
    table.add({"", "trace", "draft", "ratio"});
    for (const ComparedFigure& figure : kComparedFigures) {
      const double trace = figure.of(derivation.trace);
      const double draft = figure.of(derivation.draft);
      if (trace == 0 && draft == 0) continue;
      table.add({figure.label, figure.text(trace), figure.text(draft),
                 trace > 0 ? fmt::format("{:.2f}", draft / trace) : ""});
    }
    return text + '\n' + table.text() + '\n' +
           (derivation.isClose() ? "close: CPU use is within 15%, and the p90 wait within a factor of two. "
                                   "The draft was adjusted to\n"
                                   "those two; the other rows show how far to trust a sweep of it.\n"
                                 : "NOT close: CPU use is off by over 15%, or the p90 wait by over a factor "
                                   "of two. Correct the guesses\n"
                                   "that the comments point out before you trust a sweep of it.\n");
  }

  std::string input_, output_;
  TimeRange range_;
};

}  // namespace

std::unique_ptr<Command> deriveCommand() { return std::make_unique<DeriveCommand>(); }

}  // namespace gmpsim::cli
