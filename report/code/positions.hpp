// Where in its code each goroutine is, after any prefix of a trace. It is a fold, as State is.
//
// A trace reports a step when it is complete, and says nothing of loops, jumps and the ends of blocks. So
// after each report the fold follows the program to the next step that will be reported, and counts the turns
// of loops as it goes. Where it cannot know, as in a loop whose count comes from a table, it guesses. The
// goroutine's next report shows whether it was right, and a wrong guess is put right for everyone who later
// seeks to it.
//
// The end of a block, such as an Unlock, is passed over in that way. The events that it causes bring the
// goroutine back to it for as long as they last.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "analysis/state/seeker.hpp"
#include "report/code/listing.hpp"

namespace gmpsim {

inline constexpr Pc kNoPc = 0xffffffff;

// A goroutine of the program. The runtime's own have none.
struct CodePosition {
  static constexpr std::uint32_t kNone = 0xffffffff;
  static constexpr std::size_t kCountedLoops = 3;  // one inside another; the turns of deeper ones are guessed
  enum class Knowledge : std::uint8_t { Known, Guessed, Revised };

  GId id = kNoG;
  LineIndex line = kNoLine;  // unknown only at the start of a cut
  Link link;                 // among those at that line
  std::uint32_t program = 0;
  Pc next = kNoPc;                // the step that it will report next
  Pc at = kNoPc;                  // that, or the end of a block before it
  Pc behind = kNoPc;              // the blocks round this step may yet have to be ended
  Pc work = kNoPc;                // while it runs a job, the step that received it
  std::uint32_t decided = kNone;  // the event after which `next` was worked out
  std::uint32_t latest = kNone;   // its latest event that took it into the runtime, within this step
  std::array<std::uint32_t, kCountedLoops> turnsLeft{};  // 0 if that is not known
  Knowledge knowledge = Knowledge::Known;
  bool resumed = false;  // it has been given a thread since `latest`
};

// What is fixed for a run.
struct CodeMap {
  explicit CodeMap(Scenario compiled);

  Scenario scenario;
  Listing listing;
  std::vector<Pc> parents;               // by pc: the step whose block it is in, or kNoPc
  std::vector<std::uint32_t> loopDepth;  // by pc: how many loops with an end it is in
  std::map<std::string, std::uint32_t, std::less<>> programs;  // by name

  [[nodiscard]] std::uint32_t programOf(Pc pc) const;
};

class CodePositions {
 public:
  // A guess that has just proved wrong.
  struct Correction {
    GId g = kNoG;
    std::uint32_t decided = 0;
    Pc next = 0;
  };
  // By the event of the guess.
  using Corrections = IdMap<Pc>;

  CodePositions() = default;
  // All three must outlive it.
  CodePositions(const CodeMap& map, const TraceHeader& header, const Corrections& corrections);

  void apply(const Event& event);
  [[nodiscard]] EventIndex applied() const { return applied_; }
  [[nodiscard]] std::size_t bytes() const { return gs_.bytes() + lines_.size() * sizeof(Chain); }
  // Of the latest event.
  [[nodiscard]] const std::optional<Correction>& correction() const { return correction_; }
  void correct(const Correction& correction);

  [[nodiscard]] const CodePosition* find(GId g) const { return gs_.find(g); }
  [[nodiscard]] std::uint32_t countAt(LineIndex line) const { return lines_[line].size; }
  // In the order in which they came there.
  [[nodiscard]] std::vector<GId> at(LineIndex line, std::size_t most) const {
    return lines_[line].ids(gs_, most);
  }
  // The goroutine of the program that an event was last about. It may have ended.
  [[nodiscard]] GId latest() const { return latest_; }

 private:
  [[nodiscard]] const Instruction& code(Pc pc) const { return map_->scenario.code[pc]; }
  [[nodiscard]] std::optional<std::uint32_t> programNamed(NameId name) const;
  void admit(const Event& event, GRole role, NameId name);
  void applyTo(CodePosition& g, const Event& event);
  void begin(CodePosition& g, const Event& event);
  void complete(CodePosition& g, const ev::Step& report);
  [[nodiscard]] Pc successor(const CodePosition& g, const ev::Step& report) const;
  // Follows the program from there to the next step that will be reported.
  void advance(CodePosition& g, Pc from);
  // Null for a loop that lies too deep to be counted.
  std::uint32_t* turnsLeftOf(CodePosition& g, Pc loop) const;
  void setNext(CodePosition& g, Pc next);
  // After a seek the same guess is made again, though a later event has shown it to be wrong.
  void applyKnownCorrection(CodePosition& g);
  void enterRuntime(CodePosition& g, const Event& event);
  void reviseGuess(CodePosition& g, const Event& event);
  void endBlock(CodePosition& g, const Event& event);
  [[nodiscard]] bool isAtBlockEnd(const CodePosition& g) const;
  void stayAtBlockEnd(const CodePosition& g, const Event& event);
  void show(CodePosition& g, Pc pc, StepPart part = StepPart::Main);
  void moveTo(CodePosition& g, LineIndex line);

  const CodeMap* map_ = nullptr;
  const TraceHeader* header_ = nullptr;
  const Corrections* corrections_ = nullptr;
  Table<CodePosition> gs_;
  std::vector<Chain> lines_;
  std::optional<Correction> correction_;
  std::uint32_t applied_ = 0;
  GId latest_ = kNoG;
  GId lingering_ =
      kNoG;  // it has ended a block, and stays there while its thread wakes whoever waited for that
  MId lingeringOn_ = kNoM;
};

// Takes in a trace, and then gives the positions at any of its events.
class CodeIndex final : public TraceSink {
 public:
  // The store is filled with the same events, and must outlive this, as must the header.
  explicit CodeIndex(const EventStore& store) : store_(store) {}

  void begin(const TraceHeader& header) override { header_ = &header; }
  void write(std::span<const Event> events) override;

  // Null for a trace that carries no scenario, or one that does not load.
  [[nodiscard]] const CodeMap* map() const { return map_.get(); }
  // There is a map. The result changes with the next call.
  const CodePositions& seek(EventIndex count) { return seeker_->seek(count); }

 private:
  void load();

  const EventStore& store_;
  const TraceHeader* header_ = nullptr;
  bool loaded_ = false;
  std::unique_ptr<CodeMap> map_;
  CodePositions::Corrections corrections_;
  std::unique_ptr<SeekerOf<CodePositions>> seeker_;
};

}  // namespace gmpsim
