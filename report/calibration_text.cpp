#include "report/calibration_text.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/table.hpp"

namespace gmpsim {

std::string calibrationText(const Costs& measured,
                            const std::function<std::string(Duration Costs::*)>& basisOf,
                            const std::vector<std::string>& notes) {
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
  std::string text =
      table.text() + '\n' +
      say("calibrate.scaled", "scaled: Go's own code, so the default times how long a stand-in takes here.") +
      '\n' + say("calibrate.kept", "kept: the default; waking another CPU can be measured only with two.") +
      '\n' +
      say("calibrate.assumed",
          "assumed: Linux has no kqueue or IOCP, so they are taken to cost what epoll does here.") +
      '\n';
  for (const std::string& note : notes) text += noteText(note) + '\n';
  return text;
}

}  // namespace gmpsim
