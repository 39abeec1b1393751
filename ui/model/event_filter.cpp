#include "ui/model/event_filter.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

FieldType fieldTypeOf(Ref ref) {
  if (ref.is(Ref::Type::G)) return FieldType::G;
  if (ref.is(Ref::Type::M)) return FieldType::M;
  return ref.is(Ref::Type::P) ? FieldType::P : FieldType::Descriptor;
}

bool inCommonFields(const Event& event, Ref ref) {
  return ref == Ref::g(event.g) || ref == Ref::m(event.m) || ref == Ref::p(event.p);
}

}  // namespace

bool isBookkeeping(Kind kind) {
  return kind == Kind::Tape || kind == Kind::GStack || kind == Kind::Actor || kind == Kind::FdLevel ||
         kind == Kind::Step || kind == Kind::Reply || kind == Kind::GNamed || kind == Kind::GWaiting ||
         kind == Kind::WallClock || kind == Kind::ThreadId || kind == Kind::ServedArrival ||
         kind == Kind::ServedHandler;
}

EventFilter::EventFilter() {
  for (const KindInfo& info : allKinds())
    kinds_[static_cast<std::size_t>(info.kind)] = !isBookkeeping(info.kind);
}

EventFilter::EventFilter(std::initializer_list<Kind> kinds) {
  for (const Kind kind : kinds) kinds_.set(static_cast<std::size_t>(kind));
}

EventFilter::EventFilter(std::string_view words) : EventFilter() {
  KindSet named;
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.find_first_of(" ,", at), words.size());
    const std::string word = lowerCase(words.substr(at, end - at));
    at = end + 1;
    if (word.empty() || takeWord(word, named)) continue;
    const bool value = word.find('=') != std::string::npos;
    problem_ =
        value ? say("filter.no_value", "\"{}\" is no value of any event; write e.g. cause=steal",
                    printable(word))
              : say("filter.no_kind", "\"{}\" is no kind of event, and no G, M, P or fd", printable(word));
    kinds_.reset();
    return;
  }
  if (named.any()) kinds_ = named;
}

KindSet EventFilter::kindsCalled(const std::string& word) {
  const std::optional<Kind> exact = kindNamed(word);
  KindSet kinds;
  for (const KindInfo& info : allKinds()) {
    kinds[static_cast<std::size_t>(info.kind)] =
        exact ? info.kind == *exact : word == "all" || info.name.find(word) != std::string::npos;
  }
  return kinds;
}

bool EventFilter::takeWord(const std::string& word, KindSet& named) {
  if (const std::size_t equals = word.find('='); equals != std::string::npos)
    return requireValue(word.substr(0, equals), word.substr(equals + 1));
  if (const Ref ref = parseRef(word)) {
    require(ref);
    return true;
  }
  const KindSet kinds = kindsCalled(word);
  named |= kinds;
  return kinds.any();
}

void EventFilter::require(Ref ref) {
  // G0 is how an event says that it has no goroutine.
  const bool exists = noneOf(fieldTypeOf(ref)) != std::int64_t{ref.id};
  Condition& condition = conditions_.emplace_back(Condition{exists ? ref : Ref{}, {}});
  for (const KindInfo& info : allKinds()) {
    auto& fields = condition.byKind.emplace_back();
    for (const FieldInfo& field : info.fields) {
      if (exists && field.type == fieldTypeOf(ref)) fields.push_back({&field, ref.id});
    }
  }
}

bool EventFilter::requireValue(std::string_view name, std::string_view enumerator) {
  Condition& condition = conditions_.emplace_back();
  bool known = false;
  for (const KindInfo& info : allKinds()) {
    auto& fields = condition.byKind.emplace_back();
    const FieldInfo* field = info.field(name);
    if (field == nullptr || field->type != FieldType::Enum) continue;
    const std::vector<std::string>& names = *field->enumerators;
    const auto found = std::find(names.begin(), names.end(), enumerator);
    if (found == names.end()) continue;
    fields.push_back({field, found - names.begin()});
    known = true;
  }
  return known;
}

bool EventFilter::meetsConditions(const Event& event) const {
  return std::all_of(conditions_.begin(), conditions_.end(), [&](const Condition& condition) {
    if (inCommonFields(event, condition.object)) return true;
    const auto& fields = condition.byKind[static_cast<std::size_t>(event.kind())];
    return std::any_of(fields.begin(), fields.end(),
                       [&](const FieldValue& wanted) { return wanted.field->get(event) == wanted.value; });
  });
}

bool EventFilter::mayPass(const EventStore::Outline& block) const {
  return (block.kinds & kinds_).any() &&
         std::all_of(conditions_.begin(), conditions_.end(), [&](const Condition& condition) {
           return !condition.object.is(Ref::Type::G) || block.mayName(condition.object.id);
         });
}

std::optional<std::size_t> EventFilter::firstIn(const EventReader& events, std::size_t first,
                                                std::size_t last) const {
  last = std::min(last, events.size());
  while (first < last) {
    const std::size_t block = first / EventStore::kBlockEvents, base = block * EventStore::kBlockEvents;
    const std::size_t end = std::min(base + EventStore::kBlockEvents, last);
    if (mayPass(events.store().outline(block))) {
      const std::span<const Event> unpacked = events.block(block);
      for (std::size_t index = first; index < end; ++index) {
        if (passes(unpacked[index - base])) return index;
      }
    }
    first = end;
  }
  return std::nullopt;
}

std::optional<std::size_t> EventFilter::lastBefore(const EventReader& events, std::size_t index,
                                                   std::size_t first) const {
  std::size_t last = std::min(index, events.size());
  while (last > first) {
    const std::size_t block = (last - 1) / EventStore::kBlockEvents, base = block * EventStore::kBlockEvents;
    const std::size_t begin = std::max(base, first);
    if (mayPass(events.store().outline(block))) {
      const std::span<const Event> unpacked = events.block(block);
      for (std::size_t end = last; end > begin; --end) {
        if (passes(unpacked[end - 1 - base])) return end - 1;
      }
    }
    last = begin;
  }
  return std::nullopt;
}

Fd descriptorOf(const Event& event) {
  for (const FieldInfo& field : kindInfo(event.kind()).fields) {
    if (field.type == FieldType::Descriptor) return static_cast<Fd>(field.get(event));
  }
  return kNoFd;
}

}  // namespace gmpsim::ui
