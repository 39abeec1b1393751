#include "workload/scenario/step_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "workload/scenario/amounts.hpp"

namespace gmpsim {
namespace {

// One overload for each step that takes a value.
struct OperandReader {
  const Field& object;
  const Field& value;  // of its leading key
  Symbols& symbols;
  const BranchCompiler& compileBranch;

  [[nodiscard]] Distribution times(const Field& field, std::string_view endless = "") const {
    const std::optional<Distribution> column = findColumn(field, symbols.tables(), limits::kDuration);
    return column ? *column : readTimes(field, endless);
  }
  [[nodiscard]] Distribution sizes(const Field& field, std::int64_t most = limits::kTransferBytes) const {
    const std::optional<Distribution> column = findColumn(field, symbols.tables(), most);
    return column ? *column : readSizes(field, most);
  }
  [[nodiscard]] bool flag(std::string_view key) const {
    const std::optional<Field> field = object.find(key);
    return field && field->boolean();
  }

  void read(step::Cpu& cpu) const {
    cpu.time = times(value, "forever");
    if (const auto preemptible = object.find("preemptible")) cpu.preemptible = preemptible->boolean();
    if (const auto rate = object.find("alloc_rate")) cpu.allocRate = rate->size(0, limits::kHeapBytes);
    if (const auto slowdown = object.find("while_marking")) cpu.whileMarking = slowdown->number(1, 100);
  }
  void read(step::Sleep& sleep) const { sleep.time = times(value); }
  void read(step::Cgo& cgo) const { cgo.time = times(value); }
  void read(step::Syscall& syscall) const { syscall.time = times(value); }
  void read(step::Objects& objects) const {
    objects.size = sizes(value, limits::kHeapBytes);
    if (const auto size = object.find("object")) objects.object = size->size(1, limits::kHeapBytes);
    if (const auto pointerFree = object.find("pointer_free")) objects.pointerFree = pointerFree->boolean();
  }
  void read(step::Alloc& alloc) const {
    read(alloc.objects);
    const auto keep = object.find("keep");
    alloc.kept = keep.has_value();
    if (keep) alloc.keep = times(*keep, "until_released");
  }
  void read(step::Retain& retain) const { read(retain.objects); }
  void read(step::Release& release) const { release.size = sizes(value, limits::kHeapBytes); }
  void readStack(std::int64_t& stack) const {
    if (const auto size = object.find("stack")) stack = size->size(0, limits::kStackBytes);
  }
  void read(step::Go& go) const {
    symbols.resolve(value, go.program);
    go.detached = flag("detach");
    if (const auto count = object.find("count")) go.count = count->integer(0, limits::kGoroutines);
    readStack(go.stack);
  }
  void read(step::Repeat& repeat) const {
    repeat.column = findColumn(value, symbols.tables(), limits::kTurns);
    repeat.count = repeat.column ? step::Repeat::kSomeTurns : readTurns(value);
  }
  void read(step::Draw& draw) const { symbols.resolve(value, draw.table); }
  void read(step::Serve& serve) const {
    symbols.resolve(value, serve.listener);
    symbols.resolve(object.require("with", "the program that each connection runs"), serve.program);
    readStack(serve.stack);
  }
  void read(step::Dial& dial) const { symbols.resolve(value, dial.backend); }
  void read(step::Read& transfer) const { transfer.size = sizes(value); }
  void read(step::Write& transfer) const { transfer.size = sizes(value); }
  void read(step::Deadline& deadline) const {
    deadline.time = times(value, "none");
    if (const auto direction = object.find("for"))
      deadline.direction = static_cast<Direction>(direction->choice(enumNames<Direction>(), "direction"));
  }
  void read(step::Send& send) const { symbols.resolve(value, send.channel); }
  void read(step::Recv& recv) const { symbols.resolve(value, recv.channel); }
  void read(step::Lock& lock) const { symbols.resolve(value, lock.mutex); }
  void read(step::Mark& mark) const { symbols.resolve(value, mark.label); }
  void read(step::Span& span) const { symbols.resolve(value, span.label); }

  void read(step::Rlock& lock) const { symbols.resolve(value, lock.mutex); }
  void read(step::Use& use) const { symbols.resolve(value, use.pool); }
  void read(step::Timeout& timeout) const { timeout.time = times(value); }
  void read(step::Work& work) const { symbols.resolve(value, work.channel); }
  void read(step::Task& task) const { symbols.resolve(value, task.label); }
  void read(step::CloseChannel& close) const { symbols.resolve(value, close.channel); }
  void read(step::Range& range) const { symbols.resolve(value, range.channel); }

  void read(step::Every& every) const {
    every.period = value.time(1);
    const auto first = object.find("first");
    every.first = first ? times(*first) : Distribution::fixed(every.period);
  }

  void read(step::Retry& retry) const {
    constexpr double kLargestFactor = 1000;
    retry.count = readTurns(value);
    if (const auto backoff = object.find("backoff")) retry.backoff = times(*backoff);
    if (const auto factor = object.find("factor")) retry.factor = factor->number(1, kLargestFactor);
    if (const auto most = object.find("max_backoff")) retry.maxBackoff = most->time();
    if (const auto jitter = object.find("jitter")) retry.jitter = jitter->number(0, 1);
  }

  void read(step::Submit& submit) const {
    symbols.resolve(value, submit.channel);
    symbols.resolve(object.require("with", "the program that each job runs"), submit.program);
    if (const auto count = object.find("count")) submit.count = count->integer(0, limits::kJobs);
    if (const auto blocks = object.find("block")) submit.blocks = blocks->boolean();
    submit.detached = flag("detach");
    submit.forwards = flag("forward");
  }

  void read(step::Nth& nth) const {
    nth.period = value.integer(1, limits::kTurns);
    if (const auto from = object.find("from")) nth.from = from->integer(0, limits::kTurns);
    nth.branches.push_back(
        compileBranch(object, object.require("do", "the steps to run each Nth time"), "do"));
    nth.branches.push_back(compileBranch(object, object.find("else"), "else"));
  }

  [[nodiscard]] Pc compileListed(const Field& branch, Op op, std::size_t index) const {
    return compileBranch(branch, branch.find("do"), fmt::format("{}.{}.do", nameOf(op), index));
  }

  void read(step::Choose& choose) const {
    constexpr double kHeaviest = 1e15;
    for (const Field& branch : value.items("a list of branches, [...]")) {
      branch.allowKeys({"weight", "do"});
      const auto weight = branch.find("weight");
      choose.weights.push_back(weight ? weight->number(0, kHeaviest) : 1);
      choose.branches.push_back(compileListed(branch, Op::Choose, choose.branches.size()));
    }
    if (std::none_of(choose.weights.begin(), choose.weights.end(), [](double weight) { return weight > 0; }))
      value.fail("needs a branch with a weight above 0");
    const auto by = object.find("by");
    if (!by) return;
    choose.by = findColumn(*by, symbols.tables(), std::ssize(choose.branches) - 1);
    if (!choose.by)
      by->failExpecting(R"(a column of the branches' numbers, such as {"from": "requests.kind"})");
    choose.weights.assign(choose.weights.size(), 1);
  }

  void read(step::Select& select) const {
    for (const Field& field : value.items("a list of cases, [...]")) {
      readCase(field, select);
      select.branches.push_back(compileListed(field, Op::Select, select.branches.size()));
    }
    const std::size_t defaults = select.branches.size() - select.channels.size() - select.timeouts.size();
    if (defaults > 1) value.fail("a select has at most one default");
  }

  void readCase(const Field& field, step::Select& select) const {
    field.allowKeys({"recv", "send", "after", "default", "do"});
    const auto [key, operand] = field.oneOf({"recv", "send", "after", "default"});
    const auto branch = static_cast<std::uint32_t>(select.branches.size());
    if (key == "after") {
      select.timeouts.push_back({branch, times(operand)});
    } else if (key == "default") {
      operand.requireTrue();
      select.defaultBranch = branch;
    } else {
      select.channels.push_back({branch, {}, key == "send"});
      symbols.resolve(operand, select.channels.back().channel);
    }
  }
};

StepForm formOf(const step::Traits& traits) {
  StepForm form{nameOf(traits.op), traits.spelling == step::kBare};
  for (const std::string_view option : traits.options) {
    if (!option.empty()) form.options.emplace_back(option);
  }
  if (traits.closedBy || traits.has(step::kHeadsLoop)) form.options.emplace_back("do");
  if (traits.has(step::kMayFail)) form.options.emplace_back("on_error");
  return form;
}

template <std::size_t... Indexes>
std::array<step::Any, sizeof...(Indexes)> allBlankSteps(std::index_sequence<Indexes...> /*indexes*/) {
  return {step::Any(std::in_place_index<Indexes>)...};
}

Op opSpelled(const std::string& word) { return enumeratorNamed<Op>(word).value(); }

}  // namespace

const std::vector<StepForm>& programStepForms() {
  static const std::vector<StepForm> kForms = [] {
    std::vector<StepForm> forms;
    for (const step::Traits& traits : step::kTable) {
      if (traits.spelling != step::kGenerated) forms.push_back(formOf(traits));
    }
    return forms;
  }();
  return kForms;
}

step::Any blankStep(Op op) {
  static const auto kBlanks = allBlankSteps(std::make_index_sequence<std::variant_size_v<step::Any>>());
  return kBlanks.at(static_cast<std::size_t>(op));
}

Op opOfStep(const Field& text) { return opSpelled(recogniseStep(text, programStepForms()).word); }

void readStep(const Field& text, step::Any& step, Symbols& symbols, const BranchCompiler& compileBranch) {
  const WrittenStep written = recogniseStep(text, programStepForms());
  step = blankStep(opSpelled(written.word));
  const OperandReader reader{text, written.value, symbols, compileBranch};
  std::visit(
      [&]<class Step>([[maybe_unused]] Step& typed) {
        if constexpr (step::TakesValue<Step>) reader.read(typed);
      },
      step);
}

}  // namespace gmpsim
