#include "analysis/gotrace/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace gmpsim::gotrace {

void Symbols::use(const Generation& generation) {
  constexpr std::int64_t kTextPerFileByte = 32;
  generation_ = &generation;
  ++generations_;
  survey_.reset();
  learning_ = Learning::Undecided;
  strings_.assign(generation.strings.size(), {});
  stacks_.assign(generation.stacks.size(), {});
  if (!exhausted())
    allowance_ += kTextPerFileByte * static_cast<std::int64_t>(generation.end - generation.begin);
}

const Survey& Symbols::survey() {
  if (!survey_) survey_ = surveyGeneration(*generation_, generations_ == 1);
  return *survey_;
}

NameId Symbols::intern(std::string_view text) {
  if (exhausted()) return 0;
  const NameId known = names_.size();
  const NameId id = names_.intern(text);
  if (id == known) allowance_ -= std::ssize(text);
  return id;
}

NameId Symbols::name(std::size_t string) {
  std::optional<NameId>& name = strings_[string].name;
  if (!name) name = intern(this->string(string));
  return *name;
}

NameId Symbols::stackText(std::size_t stack) {
  std::optional<NameId>& known = stacks_[stack].text;
  if (known) return *known;
  if (exhausted()) return 0;
  std::string text;
  for (const Frame& frame : generation_->stacks[stack]) {
    text += fmt::format("{}{} {}:{}", text.empty() ? "" : "\n", generation_->string(frame.function),
                        generation_->string(frame.file), frame.line);
  }
  return known.emplace(intern(text));
}

const StackFacts& Symbols::facts(std::size_t stack) {
  std::optional<StackFacts>& known = stacks_[stack].facts;
  if (!known) known = readFacts(*generation_, generation_->stacks[stack]);
  return *known;
}

std::optional<Identity> Symbols::identity(std::size_t stack) {
  KnownStack& known = stacks_[stack];
  if (known.identified) return known.identity;
  const std::string_view function = ownFunctionIn(*generation_, generation_->stacks[stack]).name;
  known.identified = true;
  if (!function.empty()) known.identity = {intern(function), roleOf(function)};
  return known.identity;
}

NameId Symbols::nameByPlace(std::size_t stack, std::size_t entry) {
  std::optional<NameId>& known = stacks_[stack].place;
  if (!known) known = intern(placeOfCreation(*generation_, generation_->stacks[stack]));
  if (*known != 0) return *known;
  const std::vector<Frame>& wrapper = generation_->stacks[entry];
  return intern(wrapper.empty() ? kUnknownGoroutine : generation_->string(wrapper.back().function));
}

// With few strings beside those of the stacks, a survey is not worth its time, and labels are learned as they
// come.
void Symbols::learnLabels() {
  std::vector<bool> inStack(generation_->strings.size());
  for (const auto& stack : generation_->stacks.entries()) {
    for (const Frame& frame : stack.value) {
      for (const std::uint64_t id : {frame.function, frame.file})
        inStack[generation_->strings.find(id)] = true;
    }
  }
  const auto others = static_cast<std::size_t>(std::count(inStack.begin(), inStack.end(), false));
  learning_ = others > NameGroups::kMostNumbered ? Learning::Ahead : Learning::AsTheyCome;
  if (learning_ == Learning::AsTheyCome) return;
  const Survey& ahead = survey();
  spanNames_.learn([&](const NameGroups::Take& take) {
    for (std::size_t index = 0; index < ahead.namesSpan.size(); ++index) {
      if (ahead.namesSpan[index]) take(string(index));
    }
  });
  logNames_.learn([&](const NameGroups::Take& take) {
    for (const Survey::Log& log : ahead.logs) take(logText(log.category, log.message));
  });
}

NameId Symbols::labelOf(NameGroups& groups, std::string_view name) {
  if (learning_ == Learning::AsTheyCome) groups.learn([&](const NameGroups::Take& take) { take(name); });
  return intern(groups.groupOf(name));
}

NameId Symbols::spanLabel(std::size_t string) {
  if (learning_ == Learning::Undecided) learnLabels();
  std::optional<NameId>& known = strings_[string].label;
  if (!known) known = labelOf(spanNames_, this->string(string));
  return *known;
}

NameId Symbols::logLabel(std::size_t category, std::size_t message) {
  if (learning_ == Learning::Undecided) learnLabels();
  return labelOf(logNames_, logText(category, message));
}

std::string_view Symbols::logText(std::size_t category, std::size_t message) {
  logText_.assign(string(category)).append(string(category).empty() ? "" : ": ").append(string(message));
  return logText_;
}

std::uint32_t Symbols::fingerprint(std::size_t string) {
  std::uint32_t& known = strings_[string].fingerprint;
  if (known == 0) known = static_cast<std::uint32_t>(std::hash<std::string_view>()(this->string(string)));
  return known;
}

WaitReason Symbols::waitReason(std::size_t reason, std::size_t stack) {
  std::optional<WaitReason>& known = strings_[reason].reason;
  if (!known) known = blockReasonOf(string(reason));
  return refineReason(*known, facts(stack).wait);
}

}  // namespace gmpsim::gotrace
