// Wraps each seam of a world, and writes down all that the runtime learns through it, so that the run can be
// replayed (tape.hpp). Give the runtime TapeWorld::seams() and a log, and have the inner world begin each
// thread with Turns::runThread.
#pragma once

#include "core/sched/world.hpp"
#include "core/tape/turns.hpp"

namespace gmpsim::tape {

class TapedThreads final : public rt::ThreadApi {
 public:
  TapedThreads(Turns& turns, rt::ThreadApi& inner) : turns_(turns), inner_(inner) {}

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Hooked; }
  Time now() override { return inner_.now(); }
  void offerSwitch(rt::M& m) override { turns_.offerSwitch(m); }
  void startThread(rt::M& m, rt::M& thread) override;
  bool sleep(rt::M& m, Duration timeout) override;
  void wake(rt::M& m, rt::M& sleeper) override;
  void nap(rt::M& m, Duration duration) override;
  void relax(rt::M& m) override;
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& m, rt::M& target) override;
  void block(rt::M& m, Duration duration) override;
  void end(rt::M& m) override { inner_.end(m); }

 private:
  Turns& turns_;
  rt::ThreadApi& inner_;
};

class TapedPoller final : public rt::PollBackend, private rt::OperationApi {
 public:
  TapedPoller(Turns& turns, rt::PollBackend& inner) : turns_(turns), inner_(inner) {}

  void init(rt::M& m) override;
  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
  void remove(rt::M& m, Fd fd) override;
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;
  void sendBreak(rt::M& m) override;
  void drainBreak(rt::M& m) override;
  rt::OperationApi* operations() override { return inner_.operations() != nullptr ? this : nullptr; }

 private:
  rt::IoResult submit(rt::M& m, std::span<const rt::Operation> operations) override;
  rt::IoResult resultOf(rt::M& m, const rt::Operation& operation) override;

  Turns& turns_;
  rt::PollBackend& inner_;
};

class TapedSockets final : public rt::SocketApi {
 public:
  TapedSockets(Turns& turns, rt::SocketApi& inner) : turns_(turns), inner_(inner) {}

  rt::IoResult listen(rt::M& m, rt::Address address) override;
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, rt::Address address) override;
  IoError connectResult(rt::M& m, Fd fd) override;
  rt::IoResult read(rt::M& m, Fd fd, void* buffer, std::size_t size) override;
  rt::IoResult write(rt::M& m, Fd fd, const void* buffer, std::size_t size) override;
  IoError shutdown(rt::M& m, Fd fd) override;
  void close(rt::M& m, Fd fd) override;
  bool waitFd(rt::M& m, Fd fd, Direction direction, Duration timeout) override;

 private:
  Turns& turns_;
  rt::SocketApi& inner_;
};

class TapeWorld {
 public:
  TapeWorld(Turns& turns, rt::World inner)
      : threads_(turns, inner.threads), poller_(turns, inner.poller), sockets_(turns, inner.sockets) {}

  rt::World seams() { return {threads_, poller_, sockets_}; }

 private:
  TapedThreads threads_;
  TapedPoller poller_;
  TapedSockets sockets_;
};

}  // namespace gmpsim::tape
