// The scenario that is being edited. Its text is the only truth: a knob changes the text.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ui/model/json_edit.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::ui {

class Draft {
 public:
  // `origin` is the file that the text is from, or a name for it.
  Draft(std::string origin, std::string content);

  std::string text;  // call parse() after changing it

  // Brings scenario() and problem() up to date with the text.
  void parse();
  // Null while the text has a mistake, which the next two describe.
  [[nodiscard]] const std::shared_ptr<const Scenario>& scenario() const { return scenario_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] std::string translatedProblem() const;            // in the language of the moment
  [[nodiscard]] int problemLine() const { return problemLine_; }  // from 1; 0 for none

  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] bool unsaved() const { return text != saved_; }
  [[nodiscard]] const std::string& saved() const { return saved_; }
  void saveAs(const std::string& path);
  // For edits that the program has made and can make again, which nobody need be asked to save.
  void markExpendable() { expendable_ = text; }
  [[nodiscard]] bool expendable() const { return text == expendable_; }
  void revert() { text = saved_; }

  // These work on a text with a mistake too, so that a knob can mend it. They throw Error if it is not JSON.
  void set(const JsonPath& path, const std::string& json);
  // The same for PATH=VALUE, as --set has it.
  void assign(const std::string& assignment);
  void addGc(Time at);
  void addStop(Time at);
  // Fifty connections that each make one request. Throws Error if nothing listens.
  void addBurst(Time at);

 private:
  void requireObject();
  void addEvent(Time at, const std::string& what);

  std::string origin_;
  std::string saved_;
  std::optional<std::string> expendable_;
  std::shared_ptr<const Scenario> scenario_;
  std::string problem_;
  std::size_t causeLength_ = 0;  // of the end of the problem, which follows its place
  int problemLine_ = 0;
};

// A time as scenarios spell it, to the nanosecond: "7.000001ms".
std::string timeLiteral(Time time);

}  // namespace gmpsim::ui
