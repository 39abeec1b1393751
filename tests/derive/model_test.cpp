// What is derived from the recorded services is held against their source, in tests/services.
#include "study/derive/labels.hpp"
#include "study/derive/scenario_text.hpp"
#include "tests/derive/support.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

using derive::Drive;
using derive::StepKind;

const derive::Resource& onlyResourceOf(const derive::Model& model) {
  const auto isUsed = [](const derive::Resource& resource) { return resource.waits > 0; };
  REQUIRE(std::count_if(model.resources.begin(), model.resources.end(), isUsed) == 1);
  return *std::find_if(model.resources.begin(), model.resources.end(), isUsed);
}

doctest::Approx nearly(double value) { return doctest::Approx(value).epsilon(0.03).scale(0); }

}  // namespace

TEST_CASE("a lock that a few requests waited for is taken by all of their kind") {
  const derive::Model& model = serviceModel("grpc");
  CHECK_FALSE(onlyResourceOf(model).isPool);
  CHECK(onlyResourceOf(model).waits < 100);
  CHECK(stepsOf(model, "main.(*ranking).Rank", StepKind::Acquire) == nearly(1));
  CHECK(kindOf(model, "main.(*ranking).keepFresh").period == 350 * kMillisecond);
  CHECK(scenarioTextOf(model).scenario.find(R"({"rlock": "Rank_lock")") != std::string::npos);
}

TEST_CASE("the model of a trace of any length loads, or the trace is refused") {
  derive::Model brief = serviceModel("oneshot");
  REQUIRE(brief.load.connections == 0);
  brief.length = kMicrosecond;
  CHECK(study::scenarioOf(brief, {}).clients.at(0).connections == 64 + brief.load.arrivals.size());

  Trace endless;
  serviceTrace("oneshot", {0, 20 * kMillisecond})(endless);
  endless.events.back().t = limits::kDuration;
  CHECK_THROWS_WITH(derive::deriveModel([&](TraceSink& sink) { endless.sendTo(sink); }, "t"),
                    doctest::Contains("at most 30 days"));
}

TEST_CASE("a trace with more Ps than a scenario can have is refused") {
  Trace wide;
  serviceTrace("oneshot", {0, 20 * kMillisecond})(wide);
  for (Event& event : wide.events) {
    if (event.is<ev::Procs>())
      event = Event::make(event.t, event.m, event.p, event.g, ev::Procs{limits::kProcs + 1});
  }
  CHECK_THROWS_WITH(derive::deriveModel([&](TraceSink& sink) { wide.sendTo(sink); }, "t"),
                    doctest::Contains("at most 1,024 Ps"));
}

TEST_CASE("the size of a pool is found, whether it is database/sql's, a Transport's or a channel") {
  CHECK(onlyResourceOf(serviceModel("h2")).size == 4);
  CHECK(onlyResourceOf(serviceModel("h2")).random);
  CHECK(onlyResourceOf(serviceModel("proxy")).size == 2);
  CHECK(onlyResourceOf(serviceModel("oneshot")).size == 4);
}

TEST_CASE("a handler that never waited for a pool of connections has its place in it all the same") {
  CHECK(stepsOf(serviceModel("proxy"), "main.(*gateway).export", StepKind::Acquire) == nearly(1));
}

TEST_CASE("the children of one go statement are of one kind, and a holder of every place takes them all") {
  const derive::Model& model = serviceModel("oneshot");
  CHECK(stepsOf(model, "main.thumbnails.func1", StepKind::Acquire) == nearly(1));
  CHECK(kindOf(model, "main.thumbnails.func1").episodes.size() ==
        nearly(3.0 * static_cast<double>(model.load.handlers.size())));
  CHECK(stepsOf(model, "main.thumbnails", StepKind::Join) == nearly(1));
  CHECK(stepsOf(model, "main.janitor", StepKind::Acquire) == nearly(4));
}

TEST_CASE("a request is followed from its reader through the workers to its writer") {
  const derive::Model& model = serviceModel("split");
  CHECK(stepsOf(model, "main.(*session).readLoop", StepKind::Submit) == nearly(1));
  CHECK(stepsOf(model, "main.worker", StepKind::Backend) > 0.5);  // a quick answer is there before the read
  CHECK(stepsOf(model, "main.(*session).writeLoop", StepKind::Reply) == nearly(1));
  CHECK(model.queues.at(0).workers == 8);
}

TEST_CASE("back-pressure is not taken for the flow of work") {
  const derive::Model& model = serviceModel("stages");
  REQUIRE_FALSE(model.serves());
  CHECK(model.kinds[model.mainLoop].function == "main.scan");
  CHECK(kindOf(model, "main.store").drive == Drive::Queue);
  CHECK(stepsOf(model, "main.encode", StepKind::Submit) == nearly(1));
  CHECK(stepsOf(model, "main.store", StepKind::Syscall) == nearly(1));
}

TEST_CASE("every model is a scenario with no warning, whose own latencies are those of its trace") {
  for (const std::string name : kRecordedServices) {
    CAPTURE(name);
    const derive::Model& model = serviceModel(name);
    CHECK(parseScenario(scenarioTextOf(model).scenario, name).warnings.empty());
    CHECK(trustIn(model, study::forecast(model, {{}}, 3, nullptr).front()) == study::Trust::Good);
  }
}

TEST_CASE("a function is known by its last name, and a closure by the function around it") {
  CHECK(derive::shortName("main.(*server).get") == "get");
  CHECK(derive::shortName("main.serve.func1.2") == "serve_func1_2");
  CHECK(derive::shortName("main.a.") == "function");
}

TEST_CASE("of a trace that is too large, the beginning is used") {
  const derive::Model model = derive::deriveModel(serviceTrace("split"), "split", 6000);
  CHECK(model.shortened);
  CHECK(model.length < serviceModel("split").length * 3 / 4);
  CHECK(once(model, {}).perSecond == doctest::Approx(model.recorded.perSecond).epsilon(0.15));
}

}  // namespace gmpsim::test
