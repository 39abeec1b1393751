#include "workload/scenario/guide.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/spelling.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kMostStops = 30, kMostVariants = 6, kMostBeside = 2, kMostScenes = 3;
constexpr std::size_t kMostChoices = 4, kMostFigures = 6, kMostEntries = 24, kMostCaptionBytes = 2'000;

std::vector<Field> fewItems(const Field& list, const std::string& what, std::size_t least, std::size_t most) {
  std::vector<Field> items = list.items(what);
  if (items.size() < least || items.size() > most)
    list.fail(fmt::format("this list has {} entries, and takes from {} to {}", items.size(), least, most));
  return items;
}

// One text stands for a list of one.
std::vector<Field> oneOrMore(const Field& parent, std::string_view key, std::size_t most) {
  const std::optional<Field> field = parent.find(key);
  if (!field) return {};
  return field->isText() ? std::vector{*field} : fewItems(*field, "a text, or a list of texts", 0, most);
}

std::string captionText(const Field& field) {
  if (field.text().empty()) field.fail("this needs some words");
  if (field.text().size() > kMostCaptionBytes)
    field.fail(fmt::format("a text of a guide has at most {} bytes", kMostCaptionBytes));
  return field.text();
}

std::string optionalCaption(const Field& parent, std::string_view key) {
  const std::optional<Field> field = parent.find(key);
  return field ? captionText(*field) : "";
}

std::vector<std::string> textsAt(const Field& parent, std::string_view key) {
  std::vector<std::string> texts;
  for (const Field& field : oneOrMore(parent, key, kMostEntries)) texts.push_back(captionText(field));
  return texts;
}

Variant readVariant(const Field& field, const std::vector<Variant>& earlier) {
  field.allowKeys({"name", "title", "open", "set", "expect"});
  const Field name = field.require("name", "what the stops call this run");
  Variant variant{name.name(), captionText(field.require("title", "what the reader is told that it is"))};
  if (std::any_of(earlier.begin(), earlier.end(), [&](const Variant& v) { return v.name == variant.name; }))
    name.fail("an earlier variant has this name");
  variant.open = optionalCaption(field, "open");
  variant.set = textsAt(field, "set");
  if (const auto expect = field.find("expect")) {
    if (!expect->isObject()) expect->failExpecting("an object, as the scenario's own \"expect\" is");
    if (variant.isScenarioItself()) expect->failAtKey("this is the scenario itself, which has its own");
    variant.expect = expect->json();
  }
  variant.place = field.mistake("").place();
  return variant;
}

std::size_t variantNamed(const Field& name, const std::vector<Variant>& variants) {
  Field::Words names;
  for (const Variant& variant : variants) names.push_back(variant.name);
  if (names.empty()) name.fail("the scenario has no \"variants\"");
  return name.choice(names, "variant");
}

GuideQuestion readQuestion(const Field& field) {
  field.allowKeys({"choices", "answer", "because"});
  GuideQuestion question;
  for (const Field& choice :
       fewItems(field.require("choices", "the answers to choose from"), "a list of texts", 2, kMostChoices))
    question.choices.push_back(captionText(choice));
  const Field answer = field.require("answer", "the place of the right choice, from 1");
  question.answer =
      static_cast<std::size_t>(answer.integer(1, static_cast<std::int64_t>(question.choices.size())) - 1);
  question.because = optionalCaption(field, "because");
  return question;
}

void readMoment(const Field& field, const std::vector<Variant>& variants, GuideStop& stop) {
  stop.at = textsAt(field, "at");
  for (const char* key : {"nth", "of"}) {
    if (field.find(key) && stop.at.empty()) field.find(key)->failAtKey(inQuotes(key) + " needs \"at\"");
  }
  if (const auto nth = field.find("nth")) stop.nth = nth->integer(1, limits::kEndlessEvents);
  stop.of = optionalCaption(field, "of");
  if (const auto after = field.find("after")) stop.after = after->time();
  stop.check = optionalCaption(field, "check");
  if (const auto in = field.find("in")) stop.in = variantNamed(*in, variants);
  for (const Field& name : oneOrMore(field, "beside", kMostBeside))
    stop.beside.push_back(variantNamed(name, variants));
}

// A stop that names no scenes keeps those of the stop before, with their settings.
void readScenes(const Field& field, const GuideStop* previous, GuideStop& stop) {
  if (field.find("show")) {
    for (const Field& name : oneOrMore(field, "show", kMostScenes)) {
      const auto scene = static_cast<Scene>(name.choice(enumNames<Scene>(), "scene"));
      if (std::count(stop.show.begin(), stop.show.end(), scene) > 0) name.fail("this scene is shown already");
      stop.show.push_back(scene);
    }
  } else if (previous == nullptr) {
    stop.show = {Scene::Code, Scene::Machine};
  } else {
    stop.show = previous->show;
    stop.span = previous->span;
    stop.rows = previous->rows;
    stop.figures = previous->figures;
  }
  const auto shows = [&](Scene scene) { return std::count(stop.show.begin(), stop.show.end(), scene) > 0; };
  if (stop.show.size() == kMostScenes && !shows(Scene::Code))
    field.fail("there is room for two scenes, and for \"code\" beside them");
  if (stop.show.empty() && stop.beside.empty()) field.fail("\"show\" is empty, so there is nothing to see");
  if (const auto span = field.find("span")) stop.span = span->time();
  if (field.find("rows")) stop.rows = textsAt(field, "rows");
  if (const auto figures = field.find("figures")) {
    stop.figures.clear();
    for (const Field& figure : fewItems(*figures, R"(a list of {"label", "path"})", 1, kMostFigures)) {
      figure.allowKeys({"label", "path"});
      stop.figures.push_back({captionText(figure.require("label", "what the figure is")),
                              captionText(figure.require("path", "where the summary has it"))});
    }
  }
  if (shows(Scene::Figures) && stop.figures.empty()) field.fail(R"(the scene "figures" needs "figures")");
  stop.point = textsAt(field, "point");
  stop.follow = optionalCaption(field, "follow");
}

// `extraKey` is "try" for a stop of the list, and "label" for the stop to try.
GuideStop readStop(const Field& field, const Guide& guide, const char* extraKey) {
  field.allowKeys({"at", "nth", "of", "after", "check", "in", "beside", "show", "point", "follow", "span",
                   "rows", "figures", "say", "ask", "erratum", extraKey});
  GuideStop stop;
  readMoment(field, guide.variants, stop);
  readScenes(field, guide.stops.empty() ? nullptr : &guide.stops.back(), stop);
  stop.say = captionText(field.require("say", "the caption"));
  if (const auto ask = field.find("ask")) stop.ask = readQuestion(*ask);
  stop.erratum = optionalCaption(field, "erratum");
  stop.place = field.mistake("").place();
  return stop;
}

}  // namespace

std::vector<std::string> Variant::overrides() const {
  std::vector<std::string> all = set;
  if (!set.empty() || !expect.empty()) all.push_back("expect=" + (expect.empty() ? "{}" : expect));
  return all;
}

std::optional<Guide> readGuide(const Field& root) {
  const std::optional<Field> list = root.find("guide"), variants = root.find("variants");
  if (!list && variants) variants->failAtKey(R"(only a "guide" shows variants, and this scenario has none)");
  if (!list) return std::nullopt;
  Guide guide;
  guide.json = list->json() + (variants ? variants->json() : "");
  if (variants) {
    for (const Field& field : fewItems(*variants, "a list of variants", 0, kMostVariants))
      guide.variants.push_back(readVariant(field, guide.variants));
  }
  const std::vector<Field> stops = fewItems(*list, "a list of stops", 1, kMostStops);
  for (const Field& field : stops) {
    guide.stops.push_back(readStop(field, guide, "try"));
    const std::optional<Field> trial = field.find("try");
    if (!trial) continue;
    if (&field != &stops.back()) trial->failAtKey("only the last stop has something to try");
    guide.stops.push_back(readStop(*trial, guide, "label"));
    guide.stops.back().label = captionText(trial->require("label", "the words on its button"));
  }
  return guide;
}

}  // namespace gmpsim
