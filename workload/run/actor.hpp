// An actor is one run of a scenario's program: a goroutine, or a job on its worker's goroutine.
//
// There may be millions, so one costs little: a coroutine frame with a pc, a random stream, and a stack of
// the blocks that are open. A step that may block has a frame of its own while it lasts; any other has none.
//
// An actor must do the same in every world, whatever the scheduler does, or no two runs could be compared. So
// its id comes from its parent's id and its place among the children, or from the client that it serves, and
// never from the order in which goroutines happen to start. All its draws come from a stream of that id.
//
// A step that fails with no handler closes the open blocks from the innermost out, as Go runs deferred calls,
// until a `retry` or a `timeout` takes the error. If none does, the actor returns.
//
// actor.cpp has that loop, actor_steps.hpp what each step does, and actor_replies.cpp what a server tells its
// clients.
#pragma once

#include "core/sync/wait_group.hpp"
#include "workload/run/answers.hpp"
#include "workload/run/context.hpp"
#include "workload/run/interpreter.hpp"

namespace gmpsim::rt {

// What an actor is started with.
struct Origin {
  std::uint32_t program = 0;
  std::uint64_t id = 0;
  std::uint32_t index = 0;
  std::uint32_t place = 0;  // its client connection if it `serves`, else among its parent's children and jobs
  bool serves = false;      // so it closes its connection as it returns
  bool isJob = false;
  Context context;
  RefCounted<WaitGroup>* siblings = nullptr;  // of a child
  RefCounted<Answers>* answers = nullptr;     // of a job that may be awaited
  std::int64_t stack = GcSettings::kUsualStack;
};

class Actor {
 public:
  static Task<> run(G& g, Interpreter& interpreter, const Origin& origin);

 private:
  // A step whose "do" is being run.
  struct Block {
    Pc pc;
    bool answersWereDue;  // as it opened
    // A repeat's turns left, a span's start, the deadline outside a timeout, the retries made, or the
    // bytes retained.
    std::int64_t value;
    union {
      RefCounted<Connection>* outer;  // the connection before a dial or a use
      DrawnRow* outerRow;             // before a draw
      Time nextTick;                  // of the repeat of an `every`
    };
  };

  // What it keeps of its Origin. The context is left out, as it has that already.
  struct KeptOrigin {
    std::uint64_t id;
    RefCounted<Connection>* connection;
    RefCounted<WaitGroup>* siblings;
    RefCounted<Answers>* answers;
    std::int64_t stack;
    std::uint32_t program;
    std::uint32_t index;
    std::uint32_t place;
    bool serves;
    bool isJob;
  };

  Actor(G& g, Interpreter& interpreter, const Origin& origin);

  // actor.cpp
  static Task<> live(G& g, Actor actor);
  void announce();
  // After the step at `at` has failed, or is the return. Gives whether the actor has ended.
  Task<bool> recoverOrEnd(G& g, Pc at, IoError error);
  // Puts the outcome of the step in the trace.
  void record(const Instruction& instruction, IoResult result);
  // Takes the error out through the open blocks. Gives it back if none has dealt with it.
  Task<IoError> unwind(G& g, IoError error);
  void release(IoError outcome);
  void abandonAnswers();
  [[nodiscard]] bool timedOut() const {
    return context_.deadline != kForever && g_.m->now() >= context_.deadline;
  }

  // actor_steps.hpp
  struct StepBase;
  struct ComputeSteps;
  struct NetworkSteps;
  struct ChannelSteps;
  struct LockSteps;
  struct JobSteps;
  struct TimeSteps;
  struct Steps;
  // Moves pc_ past the instruction, does as much of it as cannot block, and gives the rest, if any.
  Task<IoResult> begin(const Instruction& instruction);
  // `complete` is false if an error is taking the actor out of the block.
  Task<IoResult> closeBlock(bool complete);

  // From begin() until the step jumps.
  [[nodiscard]] const Instruction& current() const { return scenario_.code[pc_ - 1]; }

  // actor_replies.cpp
  [[nodiscard]] bool reports() const { return context_.connection->value.framing != Framing::Known; }
  void report(ServerReport::Kind kind, bool quiet, std::size_t size = 0);
  void reportWrite(std::size_t size);
  void reportRead();
  void noteRead(IoResult result);
  void followRequest(const ChannelOp& op);
  void endReplyIfWritten();
  [[nodiscard]] bool mayWriteAgain() const;

  G& g_;
  Interpreter& interpreter_;
  const Scenario& scenario_;
  const KeptOrigin origin_;
  Random random_;
  Context context_;
  RefCounted<WaitGroup>* children_ = nullptr;
  RefCounted<Answers>* answers_ = nullptr;
  std::int64_t answersDue_ = 0;
  Block* blocks_ = nullptr;
  std::int64_t value_ = 0;     // of the step in progress, for the trace
  Pc pc_;                      // of the next instruction
  std::uint32_t depth_ = 0;    // of blocks_
  std::uint32_t started_ = 0;  // children and jobs
  Pc requestSince_ = 0;        // the step that gave it context_.request
  bool replyOpen_ = false;     // it has written part of a reply, and may write more
  bool wroteSinceRead_ = false;
  bool forwarded_ = false;  // another job gives the answer that it owes
};

}  // namespace gmpsim::rt
