// Writes one program of a scenario as a Go function. function_writer.cpp has the statements that any step is
// made of, and listing_*steps.cpp what each kind of step becomes.
#pragma once

#include <functional>

#include "report/code/go_text.hpp"
#include "report/code/listing.hpp"

namespace gmpsim {

// What the functions of one listing share: the names of the scenario's things, and how each is called.
struct Declarations {
  struct Signature {
    bool takesContext = false, takesConnection = false;
    bool served = false;   // some `serve` starts it
    bool started = false;  // so does a `go`, a `submit` or the runtime
    bool isJob = false;    // so it returns an error

    [[nodiscard]] bool closesConnection() const { return served && !started; }
  };

  Identifiers identifiers;
  std::vector<Signature> signatures;  // by program
  std::vector<std::string> channels, mutexes, pools;
};

class FunctionWriter {
 public:
  FunctionWriter(const Scenario& scenario, Declarations& shared, Listing& listing, std::uint32_t program)
      : scenario_(scenario),
        shared_(shared),
        listing_(listing),
        program_(program),
        locals_(&shared.identifiers) {}

  void writeFunction();

 private:
  using Body = std::function<void()>;

  // What the steps inside a block are written with.
  struct Surroundings {
    std::string context = "ctx", connection = "conn";
    std::vector<std::string> cleanups;  // to be done before an error leaves, the last one first
    bool returnsError = false;
  };

  // function_writer.cpp
  LineIndex line(std::string text, std::string_view calls = "");
  // A line that is that step's.
  void stepLine(Pc pc, std::string text, std::string_view calls = "");
  void folded(const std::string& head, const std::vector<std::string>& statements);
  void indented(const Body& body);
  void braces(const std::string& head, const Body& body);
  void declareLocals();
  void steps(Pc from, Pc to);
  void branch(Pc pc, const std::vector<Pc>& branches, std::size_t index);
  void block(Pc pc);
  // The block, and then `closing`. An error inside it does `cleanup` instead, if there is one.
  void closedBlock(Pc pc, const std::string& closing, std::string_view calls,
                   const std::string& cleanup = "");
  void closure(Pc pc, const std::string& opening, const std::string& closing, std::string_view calls,
               const Body& body);
  // The loop's first line for that many turns, or for ever.
  static std::string loopHead(std::int64_t count, std::string_view condition = "");
  void repeated(std::int64_t count, const Body& body);
  // "err := " or "err = ".
  std::string assignError();
  // "name, err := ", for a name that is new.
  std::string declareWithError(const std::string& name);
  [[nodiscard]] std::vector<std::string> leaving(const std::string& error) const;
  [[nodiscard]] bool mayFail(Pc pc) const;
  void handler(Pc pc);
  // Deals with the step's failure. `success` follows only if there was none.
  void check(Pc pc, const Body& success = {}, const std::string& failed = "err != nil",
             const std::string& error = "err");
  // A call that returns an error, after the values in `ignored`.
  void checkedCall(Pc pc, const std::string& call, std::string_view calls, std::string_view ignored = "");
  std::string context();
  std::vector<std::string> arguments(std::uint32_t program, bool inherits, const std::string& connection);
  std::string amount(const Distribution& distribution, bool isTime, Spacing spacing);
  std::string time(const Distribution& distribution, Spacing spacing = Spacing::Wide);
  std::string size(const Distribution& distribution) { return amount(distribution, false, Spacing::Wide); }
  [[nodiscard]] std::string label(LabelRef label) const { return goString(scenario_.names[label.index]); }

  // listing_*steps.cpp. There is no fallback, so a new step does not compile until it has its Go.
  void write(Pc /*pc*/, const step::ClosesBlock auto& /*step*/) {}  // its opener has written it
  void write(Pc /*pc*/, const step::Jump& /*step*/) {}
  void write(Pc /*pc*/, const step::Return& /*step*/) {}
  void write(Pc pc, const step::Cpu& cpu);
  void write(Pc pc, const step::Sleep& sleep);
  void write(Pc pc, const step::Yield& yield);
  void write(Pc pc, const step::Syscall& syscall);
  void write(Pc pc, const step::Cgo& cgo);
  void write(Pc pc, const step::Alloc& alloc);
  void write(Pc pc, const step::Retain& retain);
  void write(Pc pc, const step::Release& release);
  void write(Pc pc, const step::Gc& gc);
  void write(Pc pc, const step::Go& go);
  void write(Pc pc, const step::Wait& wait);
  void write(Pc pc, const step::LockOsThread& lock);
  void write(Pc pc, const step::Repeat& repeat);
  void write(Pc pc, const step::Every& every);
  void write(Pc pc, const step::Range& range);
  void write(Pc pc, const step::Choose& choose);
  void write(Pc pc, const step::Nth& nth);
  void write(Pc pc, const step::Draw& draw);
  void write(Pc pc, const step::Serve& serve);
  void write(Pc pc, const step::Dial& dial);
  void write(Pc pc, const step::Read& read);
  void write(Pc pc, const step::Write& sent);
  void write(Pc pc, const step::Close& close);
  void write(Pc pc, const step::Deadline& deadline);
  void write(Pc pc, const step::Send& send);
  void write(Pc pc, const step::Recv& recv);
  void write(Pc pc, const step::Select& select);
  void write(Pc pc, const step::CloseChannel& close);
  void write(Pc pc, const step::Lock& lock);
  void write(Pc pc, const step::Rlock& lock);
  void write(Pc pc, const step::Use& use);
  void write(Pc pc, const step::Timeout& timeout);
  void write(Pc pc, const step::Retry& retry);
  void write(Pc pc, const step::Submit& submit);
  void write(Pc pc, const step::Work& work);
  void write(Pc pc, const step::Await& await);
  void write(Pc pc, const step::Mark& mark);
  void write(Pc pc, const step::Span& span);
  void write(Pc pc, const step::Task& task);

  // A method of a connection or a listener, as the policy's I/O model has it.
  struct SocketCall {
    std::string text;
    std::string_view calls;
  };
  SocketCall socketCall(Pc pc, const std::string& socket, const std::string& argument);
  void transfer(Pc pc, const Distribution& bytes);
  void connectedBlock(Pc pc, const std::string& connection, const std::string& closing,
                      std::string_view calls, const std::string& cleanup);
  std::string jobOf(const step::Submit& submit);

  const Scenario& scenario_;
  Declarations& shared_;
  Listing& listing_;
  std::uint32_t program_;
  Identifiers locals_;
  Surroundings around_;
  std::set<std::string> usedContexts_;
  std::uint32_t indent_ = 0;
  bool errorDeclared_ = false;    // in the innermost scope
  bool waits_ = false;            // so it has a WaitGroup
  std::int64_t bufferSize_ = -1;  // the largest fixed size that it reads or writes, if there is one
};

// "\"db:80\"".
std::string addressOf(const Scenario& scenario, BackendRef backend);
std::string withCommas(const std::vector<std::string>& items);

}  // namespace gmpsim
