#include "tests/support/random_scenario.hpp"

#include "tests/support/random_settings.hpp"

namespace gmpsim {
namespace {

using test::JsonObject, test::jsonList, test::jsonText, test::SettingsWriter;

class ScenarioWriter : SettingsWriter {
 public:
  ScenarioWriter(std::uint64_t seed, const ScenarioMix& mix)
      : SettingsWriter(seed, mix),
        clientPools_(mix.pools && seed % 3 == 1),
        serves_(mix.network && chance(65)),
        answers_(chance(60)),
        services_(Random::derive(seed, "services") % 3 == 0) {}

  std::string write() {
    JsonObject root;
    root.add("seed", between(1, 1'000'000));
    if (timed_) root.add("duration", word({"3ms", "8ms", "15ms", "30ms"}));
    root.add("runtime", runtime());
    if (mix_.machine && chance(50)) root.add("machine", machine());
    if (mix_.machine && chance(15)) root.add("holds", jsonList({hold()}));
    if (mix_.gc)
      root.add("gc", JsonObject()
                         .add("gogc", pick({"10", "100", "100", R"("off")"}))
                         .add("live_heap", word({"64KiB", "1MiB", "3MiB"}))
                         .add("pointer_free_heap", word({"0B", "0B", "2MiB"}))
                         .add("globals", word({"0B", "100KiB"}))
                         .add("garbage", word({"0B", "0B", "3MiB"}))
                         .add("memory_limit", word({"off", "off", "4MiB", "9MiB"}))
                         .text());
    if (mix_.gc && chance(40)) root.add("events", several(2, [&] { return event(); }));
    JsonObject channels;
    channels.add("c0", 0).add("c1", between(1, 4));
    if (services_) {
      channels.add("jobs", between(0, 3)).add("feed", between(0, 2));
      root.add("pools", pools());
    }
    root.add("channels", channels.text());
    if (services_)
      root.add(
          "tables",
          R"({"t": {"turns": [0, 2, [1, 3]], "time": [[], 7000, [300000, 20]], "way": [1, [0, 1], 0]}})");
    root.add("programs", programs());
    if (mix_.network) {
      root.add("backends",
               JsonObject()
                   .add("db", JsonObject().add("receive", 64).add("delay", time()).add("send", size()).text())
                   .text());
    }
    if (serves_) {
      JsonObject clients;
      clients.add("users", client());
      if (chance(40)) clients.add("others", client());
      root.add("clients", clients.text());
    }
    return root.text();
  }

 private:
  static constexpr int kWorkers = 3;

  struct Scope {
    int firstCallee = 0;  // a program starts only later ones, so the number of goroutines is bounded
    int depth = 0;
    bool connected = false;

    [[nodiscard]] Scope inner(bool dialled = false) const {
      return {firstCallee, depth + 1, connected || dialled};
    }
  };

  std::string channel() { return word({"c0", "c1", "c1"}); }
  std::string label() { return word({"a", "b", "c", "标记"}); }

  std::string programs() {
    JsonObject programs;
    std::vector<std::string> main{
        step({}), JsonObject().add("go", R"("w0")").add("count", between(1, 4)).text(), step({})};
    if (timed_ && chance(30)) {
      main.insert(main.begin(), R"({"go": "hog"})");
      programs.add("hog", chance(40) ? R"([{"cpu": "forever"}])"
                                     : endless({R"({"cpu": "100us"})", step({kWorkers, 1})}));
    }
    if (services_) addServices(main, programs);
    main.emplace_back(serves_ ? serveStep() : R"("wait")");
    programs.add("main", jsonList(main));
    for (int worker = 0; worker < kWorkers; ++worker)
      programs.add('w' + std::to_string(worker), steps({worker + 1}, 5));
    if (mix_.network) programs.add("sharer", steps({kWorkers, 1, true}, 3));
    if (serves_) {
      const Scope scope{kWorkers - 1, 1, true};
      const std::vector<std::string> turn{R"({"read": 64})", step(scope), R"({"write": 64})"};
      if (answers_) {
        programs.add("handle", answering());
      } else {
        programs.add("handle", chance(40) ? endless(turn) : steps(scope, 5));
      }
    }
    return programs.text();
  }

  std::string serveStep() {
    JsonObject serve;
    serve.add("serve", R"("api")").add("with", R"("handle")");
    addRarely(serve, "stack", {R"("64KiB")"});
    addRarely(serve, "on_error", {R"([{"mark": "a"}])"});
    return serve.text();
  }

  std::string pools() {
    JsonObject pools;
    pools.add("slots", JsonObject().add("size", between(1, 2)).add("order", word({"fifo", "random"})).text());
    if (mix_.network)
      pools.add("kept", JsonObject().add("size", 2).add("to", R"("db")").add("idle", between(0, 2)).text());
    return pools.text();
  }

  // The workers are main's grandchildren, so that its `wait` does not wait for them.
  void addServices(std::vector<std::string>& main, JsonObject& programs) {
    main.insert(main.begin(), R"({"go": "staff"})");
    programs.add("staff", jsonList({JsonObject().add("go", R"("worker")").add("count", between(1, 3)).text(),
                                    R"({"go": "feeder"})"}));
    programs.add("worker", endless({rarely() ? R"({"work": "jobs", "on_error": [{"sleep": "1ms"}]})"
                                             : R"({"work": "jobs"})"}));
    programs.add(
        "feeder",
        R"([{"repeat": 3, "do": [{"select": [{"send": "feed"}, {"after": "200us"}]}]}, {"close_channel": "feed"}])");
    programs.add("job", steps({kWorkers, 2}, 2));
  }

  std::string serviceStep(Scope scope) {
    JsonObject block;
    bool dials = false;
    switch (between(0, 10)) {
      case 7:
        block.add("repeat", R"({"from": "t.turns"})").add("do", steps(scope.inner().inner(), 1));
        return JsonObject()
            .add("draw", R"("t")")
            .add("do", jsonList({R"({"cpu": {"from": "t.time"}, "alloc_rate": "1GB", "while_marking": 2})",
                                 rarely() ? R"({"choose": [{}, {"do": [)" + block.text() +
                                                R"(]}], "by": {"from": "t.way"}})"
                                          : block.text()}))
            .text();
      case 0:
        block.add("rlock", word({"m0", "m1"}));
        break;
      case 1:
        dials = mix_.network && chance(50);
        block.add("use", dials ? R"("kept")" : R"("slots")");
        addRarely(block, "on_error", {"[]", R"(["yield"])"});
        break;
      case 2:
        block.add("every", word({"50us", "1ms"})).add("first", time()).add("times", between(0, 3));
        break;
      case 3:
        block.add("task", label());
        break;
      case 4:
        block.add("nth", between(1, 3)).add("else", steps(scope.inner(), 1));
        addRarely(block, "from", {"0", "1", "5"});
        break;
      case 5:
        block.add("range", R"("feed")");
        break;
      case 6:
        block.add("retry", between(0, 2)).add("backoff", time()).add("jitter", pick({"0", "0.5"}));
        addRarely(block, "factor", {"1", "3.5"});
        addRarely(block, "max_backoff", {R"("10us")", R"("1ms")"});
        if (chance(50)) block.add("on_error", steps(scope.inner(), 1));
        return block.add("do", jsonList({timeoutStep(scope.inner())})).text();
      default:
        return timeoutStep(scope);
    }
    if (dials) return block.add("do", jsonList({R"({"write": 64})", ioStep(scope.inner(true))})).text();
    return block.add("do", steps(scope.inner(), 2)).text();
  }

  std::string timeoutStep(Scope scope) {
    JsonObject block;
    block.add("timeout", time());
    if (chance(60)) block.add("on_error", steps(scope.inner(), 1));
    return block.add("do", steps(scope.inner(), 3)).text();
  }

  std::string jobStep() {
    if (chance(40)) return chance(70) ? R"("await")" : R"({"await": true, "on_error": ["yield"]})";
    JsonObject submit;
    submit.add("submit", R"("jobs")").add("with", R"("job")").add("count", between(0, 3));
    if (chance(20)) submit.add(chance(50) ? "detach" : "forward", "true");
    if (chance(20)) submit.add("block", "false").add("on_error", "[]");
    return submit.text();
  }

  std::string answering() {
    const Scope scope{kWorkers - 1, 1};
    std::vector<std::string> turn{R"({"read": 64})", step(scope)};
    if (chance(20))
      turn.push_back(JsonObject().add("deadline", time()).add("for", word({"read", "write"})).text());
    repliesVary_ = chance(40);
    turn.push_back(JsonObject().add("write", repliesVary_ ? size() : "64").text());
    if (repliesVary_) {
      turn.push_back(step(scope));
      turn.push_back(pick({R"({"write": 200})", R"({"repeat": 2, "do": [{"write": {"uniform": [1, 99]}}]})",
                           R"({"choose": [{"do": [{"write": 1}]}, {}]})", R"("yield")"}));
    }
    if (chance(70)) return endless(turn);
    return jsonList({JsonObject().add("repeat", between(1, 3)).add("do", jsonList(turn)).text()});
  }

  static std::string endless(const std::vector<std::string>& body) {
    return jsonList({JsonObject().add("repeat", R"("forever")").add("do", jsonList(body)).text()});
  }

  std::string steps(Scope scope, int most) {
    return several(most, [&] { return step(scope); });
  }

  std::string step(Scope scope) {
    if (scope.connected && chance(45)) return ioStep(scope);
    if (services_ && scope.depth < 3 && chance(25)) return serviceStep(scope);
    if (services_ && scope.firstCallee < kWorkers && chance(25)) return jobStep();
    if (scope.depth < 3 && chance(30)) return blockStep(scope);
    if (scope.firstCallee < kWorkers && scope.depth < 2 && chance(20)) {
      JsonObject go;
      go.add("go", jsonText('w' + std::to_string(between(scope.firstCallee, kWorkers - 1))))
          .add("count", between(0, 3))
          .add("stack", word({"1KiB", "1KiB", "100KiB"}));
      addRarely(go, "detach", {"true"});
      return go.text();
    }
    if (mix_.gc && chance(10)) return memoryStep(scope);
    if (chance(10))
      return chance(60) ? JsonObject().add("send", channel()).text()
                        : JsonObject().add("recv", channel()).text();
    if (chance(25)) return word({"yield", "yield", "yield", "wait", "wait", "lock_os_thread"});
    switch (between(0, 5)) {
      case 0:
        return JsonObject().add("sleep", time()).text();
      case 1:
        return JsonObject().add(chance(30) ? "cgo" : "syscall", time()).text();
      case 2:
        return JsonObject().add("cpu", time()).add("preemptible", pick({"true", "false"})).text();
      case 3:
        return JsonObject().add("cpu", time()).text();
      default:
        return JsonObject().add("mark", label()).text();
    }
  }

  std::string memoryStep(Scope scope) {
    if (chance(20)) return R"("gc")";
    const std::string amount = word({"100", "64KiB", "1MiB"});
    JsonObject step;
    if (chance(10)) return step.add("release", amount).text();
    if (scope.depth < 3 && chance(20)) {
      step.add("retain", amount).add("do", steps(scope.inner(), 2));
    } else {
      step.add("alloc", amount);
      if (chance(30)) step.add("keep", word({"0", "300us", "until_released"}));
    }
    if (chance(30)) step.add("object", word({"64B", "40KiB", "1GiB"}));
    if (chance(20)) step.add("pointer_free", "true");
    return step.text();
  }

  std::string blockStep(Scope scope) {
    JsonObject block;
    switch (between(0, mix_.network ? 5 : 4)) {
      case 0:
        block.add("repeat", between(0, 4));
        break;
      case 1:
        block.add("lock", word({"m0", "m0", "m1"}));
        break;
      case 2:
        block.add("span", label());
        break;
      case 3:
        return block
            .add("choose", several(3,
                                   [&] {
                                     return JsonObject()
                                         .add("weight", between(1, 3))
                                         .add("do", steps(scope.inner(), 2))
                                         .text();
                                   }))
            .text();
      case 4:
        return block.add("select", cases(scope.inner())).text();
      default: {
        const std::vector<std::string> call{R"({"write": 64})", step(scope.inner(true)),
                                            ioStep(scope.inner(true))};
        if (chance(20)) block.add("on_error", steps(scope.inner(), 1));
        return block.add("dial", R"("db")").add("do", jsonList(call)).text();
      }
    }
    return block.add("do", steps(scope.inner(), 3)).text();
  }

  std::string cases(Scope scope) {
    std::vector<std::string> all{JsonObject().add("recv", channel()).add("do", steps(scope, 2)).text()};
    if (chance(60)) all.push_back(JsonObject().add("send", channel()).text());
    if (chance(60)) all.push_back(JsonObject().add("after", time()).add("do", steps(scope, 1)).text());
    if (chance(30)) all.emplace_back(R"({"default": true})");
    return jsonList(all);
  }

  std::string ioStep(Scope scope) {
    JsonObject io;
    const int kind = between(0, 9);
    // The sharer is the only program that runs with no callees and a connection, and must not start itself.
    if (kind == 0 && scope.firstCallee < kWorkers) return R"({"go": "sharer"})";
    if (kind <= 1) {
      if (chance(60)) return R"("close")";
      io.add("close", "true");
    } else if (kind <= 4) {
      io.add("deadline", chance(20) ? R"("none")" : time()).add("for", word({"read", "write", "both"}));
    } else {
      io.add(kind <= 7 ? "read" : "write", size());
    }
    if (scope.depth < 3 && chance(35)) io.add("on_error", steps(scope.inner(), 2));
    return io.text();
  }

  std::string client() {
    JsonObject client;
    client.add("to", R"("api")").add("connections", between(1, 4));
    if (chance(40)) client.add("start", time());
    if (chance(30)) client.add("delay", time());
    if (chance(20) || !(answers_ || mix_.mismatches))
      return client.add("script", several(5, [&] { return scriptStep(); })).text();
    if (mix_.mismatches) client.add("send", size());
    if (mix_.mismatches && chance(50)) client.add("receive", size());
    if (!mix_.mismatches && !repliesVary_ && chance(50)) client.add("receive", 64);
    if (chance(45)) {
      addOpenLoop(client);
    } else if (chance(50)) {
      client.add("think", time());
    }
    if (!timed_ || chance(50)) client.add("requests", between(1, 6));
    if (clientPools_) addPatience(client);
    return client.text();
  }

  void addOpenLoop(JsonObject& client) {
    if (clientPools_ && chance(50)) client.add("pick", R"("idle")");
    if (clientPools_ && chance(25)) {
      client.add("arrivals", several(12, [&] { return std::to_string(between(0, 3'000'000)); }));
    } else if (clientPools_ && chance(30)) {
      client.add("rate", R"([{"at": 0, "rate": 2e4}, {"at": "1ms", "rate": 1000, "ramp": true}])");
    } else {
      client.add("rate", pick({"1000", "5e3", "2e4"}));
    }
  }

  void addPatience(JsonObject& client) {
    if (chance(40)) client.add("streams", between(1, 4));
    if (chance(60)) client.add("timeout", word({"60us", "300us", "2ms"}));
    if (chance(50)) client.add("retries", between(1, 3)).add("backoff", time());
  }

  std::string scriptStep() {
    switch (between(0, 6)) {
      case 0:
        return word({"shutdown", "close", "reset"});
      case 1:
        return JsonObject()
            .add("repeat", between(0, 3))
            .add("do", jsonList({R"({"send": 64})", scriptStep()}))
            .text();
      case 2:
      case 3:
        return JsonObject().add("sleep", time()).text();
      case 4:
        return JsonObject().add("receive", size()).text();
      default:
        return JsonObject().add("send", size()).text();
    }
  }

  bool clientPools_;  // its clients may have pools, streams, timeouts and retries
  bool serves_;
  bool answers_;   // the handler reads a request and writes a reply; any other is for scripts to talk to
  bool services_;  // it uses pools, timeouts, jobs and the like
  bool repliesVary_ = false;
};

}  // namespace

std::string randomScenario(std::uint64_t seed, const ScenarioMix& mix) {
  return ScenarioWriter(seed, mix).write();
}

}  // namespace gmpsim
