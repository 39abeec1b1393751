// What each step of a program does.
//
// There is one perform() for each step, and one leave() for each that opens a block. One that may block is a
// coroutine, or passes on the runtime's. One that cannot gives an empty Task, which costs no frame.
//
// Each group below has a file of its own. actor_steps.cpp has the remaining steps, and joins them all.
#pragma once

#include "workload/run/actor.hpp"

namespace gmpsim::rt {

struct Actor::StepBase {
  using Result = Task<IoResult>;

  // The draw is also the value that the trace reports for the step.
  static std::int64_t draw(Actor& actor, const Distribution& amount) {
    DrawnRow* const row = actor.context_.row;
    actor.value_ =
        row != nullptr && row->has(amount) ? row->next(*actor.g_.m, amount) : amount.draw(actor.random_);
    return actor.value_;
  }

  // For a step that has no cost of its own. Without one, a loop of such steps would hold time still.
  static void chargeStep(G& g) { g.m->charge(g.m->rt.costs.step); }

  static void openBlock(Actor& actor, std::int64_t value = 0) {
    actor.blocks_[actor.depth_] = {actor.pc_ - 1, actor.answersDue_ > 0, value, {actor.context_.connection}};
    ++actor.depth_;
  }

  static void takeBranch(Actor& actor, const step::Branching auto& choice, std::size_t branch) {
    actor.value_ = static_cast<std::int64_t>(branch);
    actor.pc_ = choice.branches[branch];
  }

  static IoResult failure(IoError error) { return {0, error}; }
  static IoResult timeoutUnless(bool inTime) { return failure(inTime ? IoError::None : IoError::Timeout); }

  // The next child or job. Its id hangs only on its parent's and on how many that one has started.
  static Origin nextHeir(M& m, Actor& parent, ProgramRef program, std::uint32_t index) {
    const std::uint32_t ordinal = parent.started_;
    ++parent.started_;
    return {.program = program.index,
            .id = Random::derive(parent.origin_.id, std::uint64_t{ordinal}),
            .index = index,
            .place = ordinal,
            .context = parent.context_.share(m)};
  }

  static void startGoroutine(M& m, Actor& parent, const Origin& child) {
    go(m, {GRole::User, parent.scenario_.programs[child.program].name, child.index},
       [&](G& g) { return run(g, parent.interpreter_, child); });
  }

  // Sets `connection` unless it fails. `stream` seeds the backend's draws for it.
  static Result connect(G& g, Actor& actor, BackendRef backend, std::uint64_t stream,
                        RefCounted<Connection>*& connection);
  static Task<> hangUp(G& g, RefCounted<Connection>& connection);
};

struct Actor::ComputeSteps : StepBase {
  static Result perform(G& g, Actor& actor, const step::Cpu& cpu);
  static Result perform(G& g, Actor& actor, const step::Yield& step);
  static Result perform(G& g, Actor& actor, const step::Syscall& syscall);
  static Result perform(G& g, Actor& actor, const step::Cgo& cgo);
  static Result perform(G& g, Actor& actor, const step::Alloc& alloc);
  static Result perform(G& g, Actor& actor, const step::Retain& retain);
  static Result leave(G& g, Actor& actor, const step::Retain& retain, const Block& block, bool complete);
  static Result perform(G& g, Actor& actor, const step::Release& release);
  static Result perform(G& g, Actor& actor, const step::Gc& step);

 private:
  static Task<> computeInPieces(G& g, Duration time, const step::Cpu& cpu);
  static HeapBytes liveObjects(const step::Objects& objects, std::int64_t bytes);
  static Allocation drawAllocation(Actor& actor, const step::Objects& objects, bool retained);
};

struct Actor::NetworkSteps : StepBase {
  static Result perform(G& g, Actor& actor, const step::Serve& serve);
  static Result perform(G& g, Actor& actor, const step::Dial& dial);
  static Result leave(G& g, Actor& actor, const step::Dial& step, const Block& block, bool complete);
  static Result perform(G& g, Actor& actor, const step::Read& read);
  static Result perform(G& g, Actor& actor, const step::Write& write);
  static Result perform(G& g, Actor& actor, const step::Close& step);
  static Result perform(G& g, Actor& actor, const step::Deadline& deadline);

 private:
  static void startServing(M& m, Actor& acceptor, const step::Serve& serve, std::uint32_t index,
                           std::uint32_t client, RefCounted<Connection>* connection);
};

struct Actor::ChannelSteps : StepBase {
  static Result perform(G& g, Actor& actor, const step::Send& send);
  static Result perform(G& g, Actor& actor, const step::Recv& recv);
  static Result perform(G& g, Actor& actor, const step::Range& range);
  static Result perform(G& g, Actor& actor, const step::Select& select);
  static Result perform(G& g, Actor& actor, const step::CloseChannel& close);

  enum class Transfer : std::uint8_t { Receive, ReceiveJob, Send, SendIfRoom };
  // Gives the value received. It fails with Timeout, ChannelFull or, for a receiver, ChannelClosed.
  static Result transfer(G& g, Actor& actor, ChannelRef channel, Transfer kind, std::uint64_t value = 0);

 private:
  struct AfterCase {
    Duration after = kForever;
    std::uint32_t branch = 0;
  };

  static AfterCase drawEarliest(const step::Select& select, Random& random);
  [[noreturn]] static void panic(G& g, const Actor& actor, std::string_view cause);
};

struct Actor::LockSteps : StepBase {
  static Result perform(G& g, Actor& actor, const step::Lock& lock);
  static Result leave(G& g, Actor& actor, const step::Lock& lock, const Block& block, bool complete);
  static Result perform(G& g, Actor& actor, const step::Rlock& lock);
  static Result leave(G& g, Actor& actor, const step::Rlock& lock, const Block& block, bool complete);
  static Result perform(G& g, Actor& actor, const step::Use& use);
  static Result leave(G& g, Actor& actor, const step::Use& use, const Block& block, bool complete);
};

struct Actor::JobSteps : StepBase {
  static Result perform(G& g, Actor& actor, const step::Submit& submit);
  static Result perform(G& g, Actor& actor, const step::Work& work);
  static Result perform(G& g, Actor& actor, const step::Await& await);
  static Result perform(G& g, Actor& actor, const step::Task& task);
  static Result leave(G& g, Actor& actor, const step::Task& task, const Block& block, bool complete);

 private:
  static Origin& createJob(M& m, Actor& submitter, const step::Submit& submit, std::uint32_t index);
  static void destroyJob(M& m, Interpreter& interpreter, Origin& job);
};

struct Actor::TimeSteps : StepBase {
  static constexpr Time kNoTickYet = -1;

  static Result perform(G& g, Actor& actor, const step::Sleep& pause);
  static Result perform(G& g, Actor& actor, const step::Every& every);
  static Result perform(G& g, Actor& actor, const step::Timeout& timeout);
  static Result leave(G& g, Actor& actor, const step::Timeout& timeout, const Block& block, bool complete);
  static Result perform(G& g, Actor& actor, const step::Retry& retry);
  static Result leave(G& g, Actor& actor, const step::Retry& retry, const Block& block, bool complete);

  // In place of a step that would wait, once the timeout has passed.
  static Result refuse(G& g);
  // After `error` has closed the block of a retry: backs off and opens it again, or gives the reason why not.
  static Task<IoError> tryAgain(G& g, Actor& actor, const Block& block, IoError error);
};

}  // namespace gmpsim::rt
