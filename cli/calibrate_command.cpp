// gmpsim calibrate: measures this machine's cost table.
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/command_list.hpp"
#include "core/base/output_file.hpp"
#include "core/config/costs_json.hpp"
#include "real/calibrate.hpp"
#include "report/calibration_text.hpp"
#include "report/message.hpp"

namespace gmpsim::cli {
namespace {

struct CostEntry {
  const char* key;
  real::Calibration::Entry entry;
};
#define GMPSIM_COST(member, key, value, description) {key, &Costs::member},
constexpr CostEntry kCostEntries[] = {GMPSIM_COSTS(GMPSIM_COST)};
#undef GMPSIM_COST

nlohmann::ordered_json calibrationJson(const real::Calibration& calibration) {
  nlohmann::ordered_json costs;
  for (const CostEntry& cost : kCostEntries) {
    costs[cost.key] = {{"cost_ns", calibration.costs().*cost.entry},
                       {"default_ns", Costs().*cost.entry},
                       {"basis", nameOf(calibration.basisOf(cost.entry))}};
  }
  return {{"costs", costs}, {"notes", calibration.notes}};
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
    console.progress(say("progress.measuring", "measuring"));
    const real::Calibration calibration = real::calibrate();
    console.stopIfCancelled();
    if (file) {
      file->write(costsToJson(calibration.costs()));
      file->commit();
    }
    if (console.json()) {
      console.printJson(calibrationJson(calibration));
    } else {
      const auto basisOf = [&](real::Calibration::Entry entry) { return nameOf(calibration.basisOf(entry)); };
      console.print(calibrationText(calibration.costs(), basisOf, calibration.notes));
    }
    return Status::Fine;
  }

 private:
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> calibrateCommand() { return std::make_unique<CalibrateCommand>(); }

}  // namespace gmpsim::cli
