// One goroutine running a scenario program. Everything that it holds lives in the frame pool.
#pragma once

#include <atomic>

#include "core/poll/socket.hpp"
#include "core/sync/wait_group.hpp"
#include "workload/run/interpreter.hpp"

namespace gmpsim::rt {

// An object that several goroutines share, and that the last of them frees.
template <class T>
struct Counted {
  static Counted* create(M& m) { return &m.frames.create<Counted>(); }
  Counted* share(M& m) {
    users.add(m, 1);
    return this;
  }
  void release(M& m) {
    if (users.add(m, -1) == 0) m.frames.destroy(*this);
  }

  T value;
  Shared<std::int32_t> users{1};
};

// A socket, and if it is a client's, what the client is told of it.
struct Connection {
  Socket socket;
  Framing framing = Framing::Known;  // so nothing is reported of a dialled one
  std::uint32_t client = 0;
  std::uint32_t visit = 0;
  // They are not the program's own variables, so they are not Shared: using them is no step of a schedule.
  std::atomic<std::int64_t> read{0};
  std::atomic<std::int64_t> written{0};
  std::atomic<bool> readFailed{false};
};

// What a goroutine is started with.
struct Origin {
  std::uint32_t program = 0;
  std::uint64_t id = 0;
  std::uint32_t index = 0;
  std::uint32_t place = 0;  // its client connection if it `serves`, else among its parent's children
  bool serves = false;      // so it closes `connection` as it returns
  Counted<Connection>* connection = nullptr;
  Counted<WaitGroup>* siblings = nullptr;
};

class Actor {
 public:
  static Task<> run(G& g, Interpreter& interpreter, Origin origin);

 private:
  // An open repeat, span, lock or dial.
  struct Block {
    Pc pc;
    std::int64_t value;          // the turns left, or when the span began
    Counted<Connection>* outer;  // the connection before the dial
  };

  Actor(G& g, Interpreter& interpreter, const Origin& origin);

  // Does as much of the instruction as cannot block, and returns the rest, if any.
  Task<IoResult> begin(const Instruction& step);
  void doAtOnce(const Instruction& step);
  // False if the goroutine must return.
  bool complete(const Instruction& step, IoResult result);
  void release();

  std::int64_t draw(const Distribution& amount) { return value_ = amount.draw(random_); }
  std::size_t drawSize(const Distribution& amount);
  void open(std::int64_t value = 0) { blocks_[depth_++] = {pc_ - 1, value, connection_}; }
  void repeat(const Instruction& step);
  void choose(const Instruction& step);
  void start(M& m, const Origin& child);
  Task<IoResult> closeBlock(bool complete);

  Task<IoResult> spend(G& g, const Instruction& step);
  Task<IoResult> loopIdly(G& g, const Instruction& step);
  Task<IoResult> synchronise(G& g, const Instruction& step);
  Task<IoResult> spawn(G& g, const Instruction& step);
  Task<IoResult> select(G& g, const Instruction& step);
  Task<IoResult> serve(G& g, const Instruction& step);
  void startServing(M& m, const Instruction& step, std::uint32_t index, std::uint32_t client,
                    Counted<Connection>* connection);
  Task<IoResult> dial(G& g, const Instruction& step);
  Task<IoResult> hangUp(G& g, Counted<Connection>* outer);

  // actor_replies.cpp
  [[nodiscard]] bool reports() const { return connection_->value.framing != Framing::Known; }
  void report(ServerReport::Kind kind, bool quiet);
  void reportWrite(std::size_t size);
  void reportRead(const Instruction& step);
  void endReplyIfWritten();
  [[nodiscard]] bool mayWriteAgain() const;

  G& g_;
  Interpreter& interpreter_;
  const Scenario& scenario_;
  const Origin& origin_;
  Random random_;
  Counted<Connection>* connection_;
  Counted<WaitGroup>* children_ = nullptr;
  Block* blocks_ = nullptr;
  std::int64_t value_ = 0;  // of the step in progress, for the trace
  Pc pc_;                   // of the next instruction
  std::uint32_t depth_ = 0;
  std::uint32_t started_ = 0;
  bool replyOpen_ = false;  // it has written part of a reply, and may write more
  bool wroteSinceRead_ = false;
};

}  // namespace gmpsim::rt
