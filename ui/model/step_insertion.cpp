// Puts an example of the reference into a scenario's text, so that the scenario still loads.
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "report/message.hpp"
#include "ui/model/json_text.hpp"
#include "ui/model/step_reference.hpp"
#include "ui/model/text_edit.hpp"

namespace gmpsim::ui {
namespace {

StepEntry entryOf(Op op) {
  for (const StepTopic& topic : stepReference()) {
    for (const StepEntry& entry : topic.entries) {
      if (entry.op == op) return entry;
    }
  }
  unknownEnumerator();
}

// Steps that have a line each keep it so.
std::string separatorBeside(std::string_view text, std::size_t step) {
  const std::string_view indentation = indentationAt(text, step);
  const bool beginsLine = indentation.data() + indentation.size() == text.data() + step;
  return beginsLine ? ",\n" + std::string(indentation) : ", ";
}

void declare(TextAndCaret& edited, const Declaration& declaration) {
  const auto scenario = nlohmann::json::parse(edited.text, nullptr, false, true);
  const std::string &section = declaration.path.front(), &name = declaration.path.back();
  if (!scenario.is_object() || (scenario.contains(section) && scenario[section].contains(name))) return;
  const std::string declared = withValue(edited.text, declaration.path, declaration.json);
  if (replacementBetween(edited.text, declared).at < edited.caret)
    edited.caret += declared.size() - edited.text.size();
  edited.text = declared;
}

TextAndCaret withExample(const std::string& text, const StepGap& gap, const StepEntry& entry) {
  const std::string separator = gap.neighbour ? separatorBeside(text, *gap.neighbour) : "";
  const std::size_t at = gap.first ? gap.neighbour.value_or(gap.at) : gap.at;
  const std::string before = text.substr(0, at) + (gap.first ? "" : separator) + entry.example;
  TextAndCaret edited{before + (gap.first ? separator : "") + text.substr(at), before.size()};
  for (const Declaration& declaration : entry.needs) declare(edited, declaration);
  return edited;
}

}  // namespace

std::size_t insertExample(Draft& draft, std::size_t caret, Op op) {
  const std::optional<StepGap> gap = stepGapAt(draft.text, caret);
  if (!gap) {
    throw Error(
        say("steps.no_list",
            "The scenario has no list to put a step in. Write \"programs\": {{ \"main\": [] }} first."));
  }
  const auto loads = [&draft](const TextAndCaret& trial) {
    return Draft(draft.origin(), trial.text).scenario() != nullptr;
  };
  const StepEntry entry = entryOf(op);
  TextAndCaret edited = withExample(draft.text, *gap, entry);
  // A goroutine that has no connection is given one.
  if (step::traitsOf(op).has(step::kUsesConnection) && !loads(edited)) {
    StepEntry dial = entryOf(Op::Dial);
    dial.example =
        R"({ "dial": ")" + dial.needs.front().path.back() + R"(", "do": [)" + entry.example + "] }";
    if (const TextAndCaret dialled = withExample(draft.text, *gap, dial); loads(dialled)) edited = dialled;
  }
  draft.text = edited.text;
  return edited.caret;
}

}  // namespace gmpsim::ui
