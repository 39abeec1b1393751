// The editor's colours, its indentation and undo, and its reference of steps.
#include <set>

#include "tests/ui_model/fixtures.hpp"
#include "ui/model/json_text.hpp"
#include "ui/model/step_reference.hpp"
#include "ui/model/text_edit.hpp"
#include "ui/view/step_list.hpp"

namespace gmpsim::ui {
namespace {

std::string tokensOfType(std::string_view text, JsonToken::Type type) {
  std::string found;
  for (const JsonToken& token : jsonTokens(text)) {
    if (token.type == type) found.append(text.substr(token.begin, token.end - token.begin)).append(" ");
  }
  return found;
}

// In `marked` and in the result, | is the caret and ^ the other end of a selection.
std::string afterEdit(std::string marked, const std::function<void(TextAndCaret&)>& edit) {
  const std::size_t anchor = marked.find('^');
  std::erase(marked, '^');
  const std::size_t caret = marked.find('|');
  std::erase(marked, '|');
  TextAndCaret edited{marked, caret, std::min(anchor, caret)};
  edit(edited);
  edited.text.insert(edited.caret, "|");
  if (edited.anchor != edited.caret) edited.text.insert(edited.anchor, "^");
  return edited.text;
}

std::string afterInserting(const std::string& marked, Op op) {
  return afterEdit(marked, [op](TextAndCaret& edited) {
    Draft draft("case.json", edited.text);
    const std::size_t caret = insertExample(draft, edited.caret, op);
    edited = {draft.text, caret};
  });
}

TEST_CASE("a word is coloured as a step only where it is one") {
  const std::string text = R"({"gc": {"gogc": 5e1}, /* "a": */ "programs": {"go": [ // [
    "gc", {"repeat": -2, "do": [{"mark": "wait \" //"}, {"close": true}]}]}, "clients": {"c": {"send": 1}}, "open)";
  using Type = JsonToken::Type;
  CHECK(tokensOfType(text, Type::Step) == R"("gc" "repeat" "mark" "close" )");
  CHECK(tokensOfType(text, Type::Key) == R"("gc" "gogc" "programs" "go" "do" "clients" "c" "send" )");
  CHECK(tokensOfType(text, Type::String) == R"("wait \" //" "open )");
  CHECK(tokensOfType(text, Type::Number) == "5e1 -2 true 1 ");
  CHECK(tokensOfType(text, Type::Comment) == R"(/* "a": */ // [ )");
}

TEST_CASE("a text that is cut or torn anywhere is still covered by its tokens") {
  const std::string whole = starterScenario() + "]]} /* \"\\";
  for (std::size_t cut = 0; cut <= whole.size(); cut += 3) {
    for (const std::string& text : {whole.substr(0, cut), whole.substr(cut)}) {
      std::size_t end = 0;
      for (const JsonToken& token : jsonTokens(text)) {
        REQUIRE(text.find_first_not_of(" \n", end) == token.begin);
        end = token.end;
      }
      CHECK(text.find_first_not_of(" \n", end) == std::string::npos);
      CHECK(stepGapAt(text, cut / 2).value_or(StepGap()).at <= text.size());
    }
  }
}

TEST_CASE("a new line keeps the indentation, and deepens it after an open bracket") {
  CHECK(afterEdit("[\n  1,\n|", indentTyped) == "[\n  1,\n  |");
  CHECK(afterEdit("  \"a\": [\n|", indentTyped) == "  \"a\": [\n    |");
  CHECK(afterEdit("  [\n|]", indentTyped) == "  [\n    |\n  ]");
  CHECK(afterEdit("  [1], \"[\" // {\n|", indentTyped) == "  [1], \"[\" // {\n  |");
  CHECK(afterEdit("  1,\n| 2", indentTyped) == "  1,\n  |2");
  CHECK(afterEdit("\n|", indentTyped) == "\n|");
}

TEST_CASE("a closing bracket that begins a line goes under the line that opened it") {
  CHECK(afterEdit("{\n  \"a\": [\n    {},\n    ]|", indentTyped) == "{\n  \"a\": [\n    {},\n  ]|");
  CHECK(afterEdit("[\n    1]|", indentTyped) == "[\n    1]|");
  CHECK(afterEdit("  }|", indentTyped) == "  }|");
}

TEST_CASE("Tab and Shift+Tab move the selected lines") {
  CHECK(afterEdit("a|b", indent) == "a |b");
  CHECK(afterEdit("a\nb^b\nc\n|d", indent) == "a\n  b^b\n  c\n|d");
  CHECK(afterEdit("^ a\n    b|", unindent) == "^a\n  b|");
  CHECK(afterEdit("  a\n | b", unindent) == "  a\n|b");
}

TEST_CASE("undo takes back a word or an edit at a time, and redo brings it again") {
  EditHistory history;
  for (const char* text : {"[]", "[a]", "[ab]", "[ab]", "[\n  ab]"}) history.note(text);
  TextAndCaret edited{"[\n  ab]"};
  for (const char* text : {"[ab]", "[]", "[]"}) {
    history.undo(edited);
    CHECK(edited.text == text);
  }
  history.redo(edited);
  CHECK(edited.text == "[ab]");
  CHECK(edited.caret == 3);
  edited.text = "x";
  history.note(edited.text);
  history.redo(edited);
  CHECK(edited.text == "x");
}

TEST_CASE("the reference has every step once, and each example loads") {
  std::multiset<Op> listed;
  for (const StepTopic& topic : stepReference()) {
    for (const StepEntry& entry : topic.entries) {
      listed.insert(entry.op);
      Draft draft("new.json", starterScenario());
      insertExample(draft, 0, entry.op);
      draft.parse();
      CAPTURE(draft.text);
      CHECK(draft.problem() == "");
      const std::string asStep = R"({"programs": {"main": [)" + entry.example + "]}}";
      CHECK(tokensOfType(asStep, JsonToken::Type::Step).starts_with('"' + nameOf(entry.op) + '"'));
    }
  }
  for (const step::Traits& row : step::kTable) {
    CAPTURE(nameOf(row.op));
    CHECK(listed.count(row.op) == (row.spelling == step::kGenerated ? 0 : 1));
  }
  Canvas canvas(kEvenMetrics);
  drawStepList(canvas, {0, 0, 680, 400});
  CHECK(layoutFault(canvas, {0, 0, 680, 400}) == "");
}

TEST_CASE("an example goes after the step at the caret, with its commas") {
  const auto inMain = [](const std::string& steps) { return R"({"programs": {"main": [)" + steps + "]}}"; };
  CHECK(afterInserting(inMain("|"), Op::Gc) == inMain(R"("gc"|)"));
  CHECK(afterInserting(inMain(R"(|"wait")"), Op::Gc) == inMain(R"("gc"|, "wait")"));
  CHECK(afterInserting(inMain(R"({"cpu": "1|ms"}, "wait")"), Op::Gc) ==
        inMain(R"({"cpu": "1ms"}, "gc"|, "wait")"));
  CHECK(afterInserting(inMain(R"({"repeat": 2, "do": [|]})"), Op::Gc) ==
        inMain(R"({"repeat": 2, "do": ["gc"|]})"));
  CHECK(afterInserting(inMain("\n  \"wait\"|\n"), Op::Gc) == inMain("\n  \"wait\",\n  \"gc\"|\n"));
  CHECK(afterInserting("|" + inMain(R"("wait")"), Op::Gc) == inMain(R"("wait", "gc"|)"));
  CHECK_THROWS_AS(afterInserting("{|}", Op::Gc), Error);
}

TEST_CASE("an example declares only what is missing") {
  const std::string declared =
      afterInserting(R"({"channels": {"a": 2}, "programs": {"main": [|]}})", Op::Send);
  CHECK(declared.ends_with(R"([{ "send": "items" }|]}})"));
  CHECK(declared.find(R"("items": 1)") != std::string::npos);
  CHECK(afterInserting(R"({"channels": {"items": 7}, "programs": {"main": [|]}})", Op::Send) ==
        R"({"channels": {"items": 7}, "programs": {"main": [{ "send": "items" }|]}})");
}

TEST_CASE("New asks about unsaved edits, and opens a scenario that runs") {
  Opened opened(R"({"programs": {"main": ["yield"]}})");
  opened.session.apply(Action::with(Action::Type::InsertStep, Op::Sleep));
  opened.press(UiCommand::NewScenario);
  CHECK(opened.session.view().dialog == Dialog::Unsaved);
  CHECK(opened.session.document().path() == opened.path);
  opened.session.discardEdits();
  opened.session.finishJobs();
  CHECK(opened.session.document().draft()->text == starterScenario());
  CHECK(!pathExists(opened.session.document().path()));
  CHECK(opened.session.view().tab == Tab::WhatIf);
  CHECK(opened.player().run().figures()->summary.gomaxprocs == 2);
}

}  // namespace
}  // namespace gmpsim::ui
