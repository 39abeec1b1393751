#include "workload/scenario/step_form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/spelling.hpp"

namespace gmpsim {
namespace {

Field::Words wordsOfForms(const std::vector<StepForm>& forms) {
  Field::Words words;
  for (const StepForm& form : forms) words.push_back(form.word);
  return words;
}

[[noreturn]] void refuseUnknownStep(const Field& step, const std::vector<StepForm>& forms) {
  const Field::Words words = wordsOfForms(forms);
  if (step.isText()) step.fail("unknown step " + inQuotes(step.text()) + spellingHint(step.text(), words));
  for (const auto& member : step.members()) {
    const std::string& key = member.first;
    const bool isOption = std::any_of(forms.begin(), forms.end(), [&](const StepForm& form) {
      return std::count(form.options.begin(), form.options.end(), key) != 0;
    });
    if (!isOption) member.second.failAtKey("unknown step " + inQuotes(key) + spellingHint(key, words));
  }
  step.fail("the step does not say what it does" + spellingHint("", words));
}

}  // namespace

WrittenStep recogniseStep(const Field& step, const std::vector<StepForm>& forms) {
  if (!step.isText() && !step.isObject()) step.failExpecting(R"(a step, such as {"sleep": "1ms"})");
  const StepForm* found = nullptr;
  for (const StepForm& form : forms) {
    if (step.is(form.word)) {
      if (!form.bare) step.fail(fmt::format(R"("{0}" needs a value; write {{"{0}": ...}})", form.word));
      return {form.word, step};
    }
    const auto value = step.isObject() ? step.find(form.word) : std::nullopt;
    if (!value) continue;
    if (found != nullptr) {
      value->failAtKey(fmt::format(R"("{}" and "{}" are two steps; give each an object of its own)",
                                   found->word, form.word));
    }
    found = &form;
  }
  if (found == nullptr) refuseUnknownStep(step, forms);

  const StepForm& form = *found;
  const Field value = step.require(form.word, "");
  if (form.bare && form.options.empty())
    step.fail(fmt::format(R"("{0}" takes no value; write just "{0}")", form.word));
  if (form.bare) value.requireTrue();
  Field::Words keys = form.options;
  keys.push_back(form.word);
  step.allowKeys(keys);
  return {form.word, value};
}

}  // namespace gmpsim
