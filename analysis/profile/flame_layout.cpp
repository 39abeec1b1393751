#include "analysis/profile/flame_layout.hpp"

#include <algorithm>
#include <map>

namespace gmpsim {
namespace {

// The samples that pass through one box.
struct FlameBranch {
  FlameBox box;
  std::vector<const ProfileSample*> samples;
};

// For each frame, a number that all frames of its function share. A goroutine is named after its outermost
// function, so one with no stack belongs in that function's box.
std::vector<std::size_t> functionNumbers(const std::vector<ProfileFrame>& frames) {
  std::map<ProfileFrame, std::size_t> known;
  std::vector<std::size_t> numbers;
  for (const ProfileFrame& frame : frames) {
    const auto* code = std::get_if<CodeFrame>(&frame);
    const auto entry =
        known.try_emplace(code != nullptr ? GoroutineFrame{code->function} : frame, known.size()).first;
    numbers.push_back(entry->second);
  }
  return numbers;
}

void weigh(FlameBranch& branch, const StackProfile& profile) {
  FlameBox& box = branch.box;
  std::map<ProfileFrameId, Weight> byLine;
  for (const ProfileSample* sample : branch.samples) {
    box.weight.add(sample->weight);
    if (sample->stack.size() == box.depth + 1) box.self = after(box.self, sample->weight.time);
    byLine[sample->stack[box.depth]].add(sample->weight);
  }
  const auto rank = [&](const auto& line) {
    return std::pair(std::holds_alternative<CodeFrame>(profile.frames[line.first]), line.second.time);
  };
  box.frame = std::max_element(byLine.begin(), byLine.end(), [&](const auto& a, const auto& b) {
                return rank(a) < rank(b);
              })->first;
}

// The boxes at `depth` of samples that share all boxes before it, from left to right.
std::vector<FlameBranch> branchesOf(const StackProfile& profile, const std::vector<std::size_t>& functions,
                                    const std::vector<const ProfileSample*>& samples, std::uint32_t depth,
                                    Duration from) {
  std::map<std::size_t, FlameBranch> byFunction;
  for (const ProfileSample* sample : samples) {
    if (depth < sample->stack.size()) byFunction[functions[sample->stack[depth]]].samples.push_back(sample);
  }
  std::vector<FlameBranch> branches;
  for (auto& [function, branch] : byFunction) {
    branch.box.depth = depth;
    weigh(branch, profile);
    branches.push_back(std::move(branch));
  }
  std::stable_sort(branches.begin(), branches.end(),
                   [](const auto& a, const auto& b) { return a.box.weight.time > b.box.weight.time; });
  for (FlameBranch& branch : branches) {
    branch.box.from = from;
    from = after(from, branch.box.weight.time);
  }
  return branches;
}

}  // namespace

FlameLayout flameLayout(const StackProfile& profile, Duration narrowest) {
  const std::vector<std::size_t> functions = functionNumbers(profile.frames);
  // A file may hold stacks of any depth, so this does not recurse. The next box is last.
  std::vector<FlameBranch> pending;
  const auto addCallees = [&](const auto& samples, std::uint32_t depth, Duration from) {
    std::vector<FlameBranch> branches = branchesOf(profile, functions, samples, depth, from);
    std::move(branches.rbegin(), branches.rend(), std::back_inserter(pending));
  };
  std::vector<const ProfileSample*> all;
  all.reserve(profile.samples.size());
  for (const ProfileSample& sample : profile.samples) all.push_back(&sample);
  addCallees(all, 0, 0);

  FlameLayout layout;
  layout.width = profile.total.time;
  while (!pending.empty()) {
    const FlameBranch branch = std::move(pending.back());
    pending.pop_back();
    if (branch.box.weight.time < narrowest) continue;
    layout.boxes.push_back(branch.box);
    layout.levels = std::max(layout.levels, branch.box.depth + 1);
    addCallees(branch.samples, branch.box.depth + 1, branch.box.from);
  }
  return layout;
}

}  // namespace gmpsim
