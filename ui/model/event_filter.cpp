#include "ui/model/event_filter.hpp"

#include <algorithm>
#include <charconv>

#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "core/json/quantity.hpp"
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

constexpr std::string_view kRelations = "<=>";

// The number that the field would hold for what was typed; nothing if it can hold no such thing.
std::optional<std::int64_t> valueFor(const FieldInfo& field, std::string_view text) {
  if (field.type == FieldType::Enum || field.type == FieldType::Flag) {
    static const std::vector<std::string> truths{"false", "true"};
    const std::vector<std::string>& names = field.type == FieldType::Flag ? truths : *field.enumerators;
    const auto found = std::find(names.begin(), names.end(), text);
    return found == names.end() ? std::nullopt : std::optional(found - names.begin());
  }
  if (field.type == FieldType::Span || field.type == FieldType::Instant) {
    try {
      return parseTime(text);
    } catch (const Error&) {
      return std::nullopt;
    }
  }
  const bool numeric =
      field.type == FieldType::Count || field.type == FieldType::Signed || field.type == FieldType::Bytes;
  std::int64_t number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
  return numeric && whole ? std::optional(number) : std::nullopt;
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
    const bool value = word.find_first_of(kRelations) != std::string::npos;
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
  const std::optional<Kind> exact = enumeratorNamed<Kind>(word);
  KindSet kinds;
  for (const KindInfo& info : allKinds()) {
    kinds[static_cast<std::size_t>(info.kind)] =
        exact ? info.kind == *exact : word == "all" || info.name.find(word) != std::string::npos;
  }
  return kinds;
}

bool EventFilter::takeWord(const std::string& word, KindSet& named) {
  if (const std::size_t sign = word.find_first_of(kRelations); sign != std::string::npos)
    return requireValue(word.substr(0, sign), word[sign], word.substr(sign + 1));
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

bool EventFilter::requireValue(std::string_view name, char relation, std::string_view text) {
  Condition& condition = conditions_.emplace_back();
  bool known = false;
  for (const KindInfo& info : allKinds()) {
    auto& fields = condition.byKind.emplace_back();
    const FieldInfo* field = info.field(name);
    const std::optional<std::int64_t> value = field == nullptr ? std::nullopt : valueFor(*field, text);
    if (!value || (field->type == FieldType::Enum && relation != '=')) continue;
    fields.push_back({field, *value, relation});
    known = true;
  }
  return known;
}

bool EventFilter::meetsConditions(const Event& event) const {
  return std::all_of(conditions_.begin(), conditions_.end(), [&](const Condition& condition) {
    if (inCommonFields(event, condition.object)) return true;
    const auto& fields = condition.byKind[static_cast<std::size_t>(event.kind())];
    return std::any_of(fields.begin(), fields.end(), [&](const FieldValue& wanted) {
      const std::int64_t value = wanted.field->get(event);
      if (wanted.relation == '=') return value == wanted.value;
      return wanted.relation == '<' ? value < wanted.value : value > wanted.value;
    });
  });
}

KindSet EventFilter::likelyKinds(const FieldSummary& stretch) const {
  const auto mayMeet = [&stretch](Kind kind, const Condition& condition) {
    const Ref object = condition.object;
    if (object.is(Ref::Type::G) && stretch.goroutines(kind).mayHold(object.id)) return true;
    if (object.is(Ref::Type::M) && stretch.threads(kind).mayHold(object.id)) return true;
    if (object.is(Ref::Type::P) && stretch.procs(kind).mayHold(object.id)) return true;
    const auto& fields = condition.byKind[static_cast<std::size_t>(kind)];
    return std::any_of(fields.begin(), fields.end(), [&](const FieldValue& wanted) {
      const ValueSet& values = stretch.values(kind, *wanted.field);
      if (wanted.relation == '=') return values.mayHold(wanted.value);
      return wanted.relation == '<' ? values.holdsBelow(wanted.value) : values.holdsAbove(wanted.value);
    });
  };
  KindSet likely = kinds_;
  for (const Condition& condition : conditions_) {
    for (const KindInfo& info : allKinds()) {
      const auto kind = static_cast<std::size_t>(info.kind);
      if (likely[kind]) likely[kind] = mayMeet(info.kind, condition);
    }
  }
  return likely;
}

bool EventFilter::mayPass(const EventStore::Outline& block, const KindSet& likely) const {
  return (block.kinds & likely).any() &&
         std::all_of(conditions_.begin(), conditions_.end(), [&](const Condition& condition) {
           return !condition.object.is(Ref::Type::G) || block.mayName(condition.object.id);
         });
}

std::optional<std::size_t> EventFilter::search(const EventReader& events, std::size_t first, std::size_t last,
                                               bool backwards) const {
  const EventStore& store = events.store();
  std::size_t stretch = SIZE_MAX;
  KindSet likely;
  for (last = std::min(last, events.size()); first < last;) {
    const std::size_t block = (backwards ? last - 1 : first) / EventStore::kBlockEvents;
    const std::size_t base = block * EventStore::kBlockEvents;
    const std::size_t begin = std::max(base, first), end = std::min(base + EventStore::kBlockEvents, last);
    if (stretch != block / EventStore::kStretchBlocks) {
      stretch = block / EventStore::kStretchBlocks;
      likely = likelyKinds(store.summary(stretch));
    }
    if (mayPass(store.outline(block), likely)) {
      const std::span<const Event> unpacked = events.block(block);
      for (std::size_t done = 0; done < end - begin; ++done) {
        const std::size_t index = backwards ? end - 1 - done : begin + done;
        const Event& event = unpacked[index - base];
        if (likely[static_cast<std::size_t>(event.kind())] && meetsConditions(event)) return index;
      }
    }
    first = backwards ? first : end;
    last = backwards ? begin : last;
  }
  return std::nullopt;
}

std::optional<std::size_t> EventFilter::firstIn(const EventReader& events, std::size_t first,
                                                std::size_t last) const {
  return search(events, first, last, false);
}

std::optional<std::size_t> EventFilter::lastBefore(const EventReader& events, std::size_t index,
                                                   std::size_t first) const {
  return search(events, first, index, true);
}

Fd descriptorOf(const Event& event) {
  for (const FieldInfo& field : kindInfo(event.kind()).fields) {
    if (field.type == FieldType::Descriptor) return static_cast<Fd>(field.get(event));
  }
  return kNoFd;
}

}  // namespace gmpsim::ui
