#include "report/finding_values.hpp"

#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/terms.hpp"

namespace gmpsim {
namespace {

struct ValueWords {
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(std::uint64_t number) const { return std::to_string(number); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(TimeValue time) const { return formatDuration(time.ns); }
  std::string operator()(CountValue value) const { return formatCount(value.count); }
  std::string operator()(ShareValue value) const { return fmt::format("{:.3g}%", value.share * 100); }
  template <class Enum>
  std::string operator()(Enum value) const {
    return termFor(value);
  }

  std::string operator()(ThreadStop stop) const {
    switch (stop.kind) {
      case StopKind::Park:
        return say("violation.stop.park", "M{} parks", stop.m);
      case StopKind::Exit:
        return say("violation.stop.exit", "M{} exits", stop.m);
      case StopKind::BlockInPoller:
        return say("violation.stop.block_in_poller", "M{} blocks in the poller", stop.m);
    }
    unknownEnumerator();
  }

  std::string operator()(ComparedRun run) const {
    switch (run) {
      case ComparedRun::Trace:
        return say("noun.compared.trace", "the trace");
      case ComparedRun::Recorded:
        return say("noun.compared.recorded", "the recorded trace");
    }
    unknownEnumerator();
  }

  std::string operator()(const ActorName& actor) const {
    if (actor.connection)
      return say("noun.serving_actor", "`{}` for connection {}", actor.program, *actor.connection);
    return actor.g == kNoG ? fmt::format("`{}`", actor.program)
                           : fmt::format("G{} `{}`", actor.g, actor.program);
  }

  std::string operator()(const StepOutcome& step) const {
    std::string text = nameOf(step.op);
    if (step.op == Op::Read || step.op == Op::Write) {
      text = say("noun.step_of_bytes", "{} of {} bytes", text, step.value);
    } else if (step.value != 0) {
      text = fmt::format("{} {}", text, step.value);
    }
    if (step.error != IoError::None)
      text = say("noun.step_with_error", "{} with {}", text, termFor(step.error));
    return step.path.empty() ? text : fmt::format("{} ({})", text, step.path);
  }

  std::string operator()(const Omission& omission) const { return std::visit(*this, omission); }
  std::string operator()(const ActorNeverBegins& missing) const {
    return say("omission.actor", "{} never begins", (*this)(missing.actor));
  }
  std::string operator()(const StepNeverCompletes& missing) const {
    return say("omission.step", "{} never completes {}", (*this)(missing.actor), (*this)(missing.step));
  }
  std::string operator()(const RequestNeverSent& missing) const {
    return say("omission.request", "connection {} never sends request {}", missing.connection,
               missing.number);
  }
};

struct ValueJson {
  using Json = nlohmann::ordered_json;

  Json operator()(std::int64_t number) const { return number; }
  Json operator()(std::uint64_t number) const { return number; }
  Json operator()(const std::string& text) const { return text; }
  Json operator()(TimeValue time) const { return time.ns; }
  Json operator()(CountValue value) const { return value.count; }
  Json operator()(ShareValue value) const { return value.share; }
  template <class Enum>
  Json operator()(Enum value) const {
    return nameOf(value);
  }
  Json operator()(ThreadStop stop) const { return {{"m", stop.m}, {"kind", nameOf(stop.kind)}}; }

  Json operator()(const ActorName& actor) const {
    Json out{{"program", actor.program}};
    if (actor.connection) out["connection"] = *actor.connection;
    if (actor.g != kNoG) out["g"] = actor.g;
    return out;
  }

  Json operator()(const StepOutcome& step) const {
    return {
        {"op", nameOf(step.op)}, {"value", step.value}, {"error", nameOf(step.error)}, {"path", step.path}};
  }

  Json operator()(const Omission& omission) const { return std::visit(*this, omission); }
  Json operator()(const ActorNeverBegins& missing) const {
    return {{"kind", "actor"}, {"actor", (*this)(missing.actor)}};
  }
  Json operator()(const StepNeverCompletes& missing) const {
    return {{"kind", "step"}, {"actor", (*this)(missing.actor)}, {"step", (*this)(missing.step)}};
  }
  Json operator()(const RequestNeverSent& missing) const {
    return {{"kind", "request"}, {"connection", missing.connection}, {"number", missing.number}};
  }
};

}  // namespace

WordedValues::WordedValues(const Finding& finding) {
  const std::vector<std::string> names = valueNamesOf(finding.violation);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string words = std::visit(ValueWords(), finding.values.at(i));
    values_.push_back(fmt::arg(names[i].c_str(), words));  // the store copies both
  }
}

std::string WordedValues::say(std::string_view id, std::string_view english) const {
  return formatMessage(id, english, values_);
}

void addViolationJson(nlohmann::ordered_json& object, const Finding& finding) {
  auto values = nlohmann::ordered_json::object();
  const std::vector<std::string> names = valueNamesOf(finding.violation);
  for (std::size_t i = 0; i < names.size(); ++i)
    values[names[i]] = std::visit(ValueJson(), finding.values.at(i));
  object["violation"] = nameOf(finding.violation);
  object["values"] = std::move(values);
}

}  // namespace gmpsim
