#include "ui/model/knobs.hpp"

#include "report/message.hpp"
#include "ui/model/draft.hpp"

namespace gmpsim::ui {

std::vector<Knob> knobsOf(const Scenario& scenario) {
  const Policy& policy = scenario.policy;
  const Policy preset = presetOf(scenario.profile);
  std::vector<Knob> knobs;
#define GMPSIM_UI_KNOB(member, key, description, value, choices) \
  knobs.push_back(                                               \
      {key, sayFromTable("policy." key, description), value, choices, policy.member != preset.member});
#define GMPSIM_UI_COUNT(member, key, current, old, least, most, description) \
  GMPSIM_UI_KNOB(member, key, description, std::to_string(policy.member), {})
#define GMPSIM_UI_TIME(member, key, current, old, least, most, description) \
  GMPSIM_UI_KNOB(member, key, description, timeLiteral(policy.member), {})
#define GMPSIM_UI_SWITCH(member, key, current, old, description) \
  GMPSIM_UI_KNOB(member, key, description, switchValues[policy.member ? 0 : 1], switchValues)
#define GMPSIM_UI_CHOICE(Enum, member, key, current, old, description) \
  GMPSIM_UI_KNOB(member, key, description, nameOf(policy.member), enumNames<Enum>())
  const std::vector<std::string> switchValues{"true", "false"};
  GMPSIM_POLICY(GMPSIM_UI_COUNT, GMPSIM_UI_TIME, GMPSIM_UI_SWITCH, GMPSIM_UI_CHOICE)
#undef GMPSIM_UI_KNOB
#undef GMPSIM_UI_COUNT
#undef GMPSIM_UI_TIME
#undef GMPSIM_UI_SWITCH
#undef GMPSIM_UI_CHOICE
  return knobs;
}

}  // namespace gmpsim::ui
