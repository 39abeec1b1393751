// gmpsim calibrate: measures this machine's cost table.
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/command_list.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/config/costs_json.hpp"
#include "real/calibrate.hpp"
#include "report/table.hpp"

namespace gmpsim::cli {
namespace {

struct CostEntry {
  const char* key;
  real::Calibration::Entry entry;
  const char* description;
};
#define GMPSIM_COST(member, key, value, description) {key, &Costs::member, description},
constexpr CostEntry kCostEntries[] = {GMPSIM_COSTS(GMPSIM_COST)};
#undef GMPSIM_COST

nlohmann::ordered_json calibrationJson(const real::Calibration& calibration) {
  nlohmann::ordered_json costs;
  for (const CostEntry& cost : kCostEntries) {
    costs[cost.key] = {{"cost_ns", calibration.costs().*cost.entry},
                       {"default_ns", Costs().*cost.entry},
                       {"basis", nameOf(calibration.basisOf(cost.entry))}};
  }
  return {{"costs", costs}};
}

std::string calibrationText(const real::Calibration& calibration) {
  TextTable table("lrrl");
  table.add({"key", "here", "default", "basis", "the cost of"});
  for (const CostEntry& cost : kCostEntries) {
    table.add({cost.key, formatDuration(calibration.costs().*cost.entry), formatDuration(Costs().*cost.entry),
               nameOf(calibration.basisOf(cost.entry)), cost.description});
  }
  return table.text() +
         "\nscaled: Go's own code, so the default times how long a stand-in takes here.\n"
         "kept: the default; waking another CPU can be measured only with two.\n";
}

class CalibrateCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Measure this machine's cost table, while it is otherwise idle",
            "gmpsim calibrate -o costs.json\n"
            "gmpsim run scenarios/echo.json --set machine.costs=costs.json"};
  }

  void declare(Options& options) override {
    options.output("-o,--output", "COSTS", output_, FileKind::Costs,
                   "Write the table, as machine.costs reads it");
  }

  Status run(Console& console) override {
    std::optional<OutputFile> file;
    if (!output_.empty()) file.emplace(output_);
    console.progress("measuring");
    const real::Calibration calibration = real::calibrate();
    console.stopIfCancelled();
    if (file) {
      file->write(costsToJson(calibration.costs()));
      file->commit();
    }
    if (console.json()) {
      console.printJson(calibrationJson(calibration));
    } else {
      console.print(calibrationText(calibration));
    }
    return Status::Fine;
  }

 private:
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> calibrateCommand() { return std::make_unique<CalibrateCommand>(); }

}  // namespace gmpsim::cli
