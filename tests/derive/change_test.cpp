// Changes to a model, what is said of them, and the advice that follows.
#include "study/predict/advise.hpp"
#include "tests/derive/support.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

using study::CaveatKind, study::caveatsOf, study::changed, study::predict;

bool says(const std::vector<study::Caveat>& caveats, CaveatKind kind) {
  return std::any_of(caveats.begin(), caveats.end(),
                     [&](const study::Caveat& caveat) { return caveat.kind == kind; });
}

}  // namespace

TEST_CASE("more load brings more requests, and no more ticks") {
  const derive::Model& model = serviceModel("grpc");
  const derive::Model loaded = changed(model, {.load = 2});
  CHECK(loaded.load.arrivals.size() ==
        doctest::Approx(2.0 * static_cast<double>(model.load.arrivals.size())).epsilon(0.01));
  CHECK(kindOf(loaded, "main.(*ranking).keepFresh").period ==
        kindOf(model, "main.(*ranking).keepFresh").period);
  CHECK(once(model, {.load = 0.5}).perSecond == doctest::Approx(model.recorded.perSecond / 2).epsilon(0.02));
}

TEST_CASE("a function covers what it calls and the goroutines that it starts") {
  const derive::Model& model = serviceModel("oneshot");
  CHECK(study::useOf(model, "main.thumbnails").time >= study::useOf(model, "main.thumbnails.func1").time);
  CHECK(study::useOf(model, "main.thumbnails").requests > 0.99);
  CHECK(study::useOf(model, "main.sweep").requests == 0);
  CHECK(once(model, {.without = {"main.sweep"}}).p99 < once(model, {}).p99 / 4);
}

TEST_CASE("only the stage that sets the pace makes a pipeline faster") {
  const derive::Model& model = serviceModel("stages");
  const double rate = once(model, {}).perSecond;
  CHECK(once(model, {.speedups = {{"main.store", 2}}}).perSecond == doctest::Approx(2 * rate).epsilon(0.1));
  CHECK(once(model, {.speedups = {{"main.encode", 2}}}).perSecond == doctest::Approx(rate).epsilon(0.03));
  CHECK_THROWS_WITH(changed(model, {.load = 2}), doctest::Contains("has no load to change"));
  CHECK_THROWS_WITH(changed(model, {.without = {"main.scan"}}), doctest::Contains("would do no work"));
}

TEST_CASE("a function that the trace lacks is refused, with the nearest") {
  const derive::Model& model = serviceModel("grpc");
  for (const char* slip : {"main.(*ranking).keepfresh", "keepFresh", "main.keepFresh"})
    CHECK_THROWS_WITH(changed(model, {.without = {slip}}),
                      doctest::Contains(R"(did you mean "main.(*ranking).keepFresh"?)"));
  for (const char* bad : {"main.f", "=2", "main.f=0", "main.f=-1", "main.f=nan", "main.f=2x"})
    CHECK_THROWS_AS(study::Speedup::parse(bad), Error);
}

TEST_CASE("what the trace cannot show is named only where it bears on the change") {
  const derive::Model& model = serviceModel("split");
  const std::vector<study::Caveat> loaded = caveatsOf(model, {.load = 3});
  for (const CaveatKind kind : {CaveatKind::UncontendedLocks, CaveatKind::PoolNeverFilled,
                                CaveatKind::QueueNeverFilled, CaveatKind::BackendsAsRecorded}) {
    CHECK(says(loaded, kind));
    CHECK_FALSE(says(caveatsOf(model, {}), kind));
  }
  CHECK(says(caveatsOf(model, {{"machine.quota=1"}}), CaveatKind::QuotaKeepsProcs));
  CHECK_FALSE(says(caveatsOf(model, {{"machine.quota_period=50ms"}}), CaveatKind::QuotaKeepsProcs));
}

TEST_CASE("too few requests, a model that is far off and a trace that is not Go's give no prediction") {
  const derive::Model brief = derive::deriveModel(serviceTrace("proxy", {0, 100 * kMillisecond}), "proxy");
  const study::Prediction fromFew = predict(brief, {.load = 2});
  CHECK(fromFew.trust == study::Trust::None);
  CHECK(says(fromFew.caveats, CaveatKind::TooFewRequests));

  derive::Model wrong = serviceModel("proxy");
  wrong.recorded.p99 /= 10;
  CHECK(trustIn(wrong, study::forecast(wrong, {{}}, 1, nullptr).front()) == study::Trust::None);

  const Trace simulated = traceOf(R"({"programs": {"main": [{"cpu": "1ms"}]}})");
  CHECK_THROWS_WITH(derive::deriveModel([&](TraceSink& sink) { simulated.sendTo(sink); }, "own.gmpt"),
                    doctest::Contains("own.gmpt: this is not a trace of a Go program"));
}

TEST_CASE("failed requests and a memory limit that cannot be met are not passed over") {
  const derive::Model& model = serviceModel("grpc");
  const study::Prediction cut = predict(model, {{"clients.users.timeout=3ms"}});
  CHECK(says(cut.caveats, CaveatKind::Fails));
  CHECK(says(predict(model, {{"gc.memory_limit=64KiB"}}).caveats, CaveatKind::OverMemoryLimit));
  CHECK_THROWS_WITH(predict(model, {{"GOGC=400"}}), doctest::Contains(R"(did you mean "gc.gogc"?)"));
  CHECK_THROWS_WITH(predict(model, {{"pools.slip.size=4"}}), doctest::Contains(R"(unknown name "slip")"));
  CHECK_THROWS_WITH(changed(model, {.load = 0.001}), doctest::Contains("too few requests"));
}

TEST_CASE("an overload is called one") {
  const study::Forecast overloaded =
      study::forecast(serviceModel("proxy"), {{.load = 8}}, 1, nullptr).front();
  CHECK(overloaded.saturates());
}

TEST_CASE("the first advice is a cure, and the headroom is where the pool runs out") {
  const study::Advices advices = study::advise(serviceTrace("h2"), "h2", {});
  REQUIRE(!advices.changes.empty());
  CHECK(advices.helps(advices.changes.front()));
  CHECK(advices.changes.front().forecast.median.p99 < advices.base.baseline.median.p99 / 3);

  // No more calls can be made than the pool's places have time for.
  const derive::Model& model = serviceModel("h2");
  Duration calls = 0;
  for (const derive::Index request : kindOf(model, "main.(*bank).account").episodes) {
    for (const derive::Step& step : model.episodes[request].steps)
      calls += step.kind == derive::StepKind::Backend ? step.amount : 0;
  }
  const double most = 4.0 * static_cast<double>(model.length) / static_cast<double>(calls);
  CHECK(advices.headroom.value() < most);
  CHECK(advices.headroom.value() > most / 2);
  CHECK(advices.curve.back().forecast.median.p50 > 5 * advices.curve.front().forecast.median.p50);
}

}  // namespace gmpsim::test
