#include "report/calibration_text.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/table.hpp"

namespace gmpsim {

std::string calibrationText(const Costs& measured,
                            const std::function<std::string(Duration Costs::*)>& basisOf) {
  TextTable table("lrrl");
  table.add({say("calibrate.key", "key"), say("calibrate.here", "here"), say("calibrate.default", "default"),
             say("calibrate.basis", "basis"), say("calibrate.description", "the cost of")});
  const auto addRow = [&](const char* key, Duration Costs::*entry, const std::string& description) {
    table.add(
        {key, formatDuration(measured.*entry), formatDuration(Costs().*entry), basisOf(entry), description});
  };
// tools/list-messages reads these messages from the table of costs.
#define GMPSIM_COST(member, key, value, description) \
  addRow(key, &Costs::member, formatMessage("cost." key, description, {}));
  GMPSIM_COSTS(GMPSIM_COST)
#undef GMPSIM_COST
  return table.text() + '\n' +
         say("calibrate.scaled",
             "scaled: Go's own code, so the default times how long a stand-in takes here.") +
         '\n' +
         say("calibrate.kept", "kept: the default; waking another CPU can be measured only with two.") + '\n';
}

}  // namespace gmpsim
