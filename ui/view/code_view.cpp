#include "ui/view/code_view.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "report/code/call_chain.hpp"
#include "report/code/go_text.hpp"
#include "report/message.hpp"
#include "ui/model/code_rows.hpp"
#include "ui/model/tones.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kCodeRow = 17, kCodeGap = 10, kChainHeading = 22;
constexpr Pen kFoldPen{Font::Mono, color::kFaint};

Color inkOf(Syntax syntax) {
  switch (syntax) {
    case Syntax::Keyword:
      return color::kAccent;
    case Syntax::Function:
      return color::kText;
    case Syntax::Number:
      return color::kWarning;
    case Syntax::Text:
      return color::kGood;
    case Syntax::Plain:
      break;
  }
  return color::kMuted;
}

// "640", "12k".
std::string crowdText(std::size_t count) {
  constexpr std::size_t kThousand = 1000;
  return count < kThousand ? std::to_string(count) : std::to_string(count / kThousand) + "k";
}

// The selected goroutine or that of the selected thread or P, or else the one that the run was last about.
GId followedGoroutine(const Player& player, const CodePositions& positions) {
  const Ref selection = player.selection();
  if (selection.is(Ref::Type::G)) return selection.id;
  const State& state = player.state();
  const MInfo* m = state.m(player.selectedThread());
  if (m != nullptr && m->g != kNoG) return m->g;
  // A goroutine that starts or wakes another is still the one at work.
  const GId doer = doerOf({player.run().events(), player.index(), state, player.run().header().policy});
  return positions.find(doer) != nullptr ? doer : positions.latest();
}

class CodeScene {
 public:
  CodeScene(Canvas& canvas, const Player& player)
      : canvas_(canvas),
        player_(player),
        map_(*player.run().code()),
        state_(player.state()),
        positions_(player.sharedRun()->positionsAfter(player.index())),
        followed_(followedGoroutine(player, positions_)),
        position_(positions_.find(followed_)),
        focus_(position_ == nullptr ? kNoLine : position_->line) {}

  void drawListing(Rect area);
  void drawChains(Rect area);

 private:
  static constexpr std::size_t kMostWraps = 3;
  static constexpr float kTokenGap = 2, kTokenPadding = 8;

  using Pieces = std::vector<CodePiece>;

  [[nodiscard]] float indentOf(const CodeLine& line, float room) const;
  [[nodiscard]] std::vector<Pieces> wrapped(const CodeLine& line, float room) const;
  void drawPieces(Rect row, const Pieces& pieces);
  void drawText(Rect area, const CodeRow& row);
  void drawGutter(Rect gutter, Rect whole, const CodeRow& row);
  [[nodiscard]] float tokenWidth(Ref ref) const {
    return std::ceil(canvas_.width(refText(ref), Font::SmallBold)) + kTokenPadding;
  }
  [[nodiscard]] float leastGutter() const;
  void drawToken(Rect rect, GId id);
  void drawGoroutineChain(Rect area, GId id, const Moment& moment);
  void drawFrames(Rect area, const CallChain& chain, Tone tone);

  Canvas& canvas_;
  const Player& player_;
  const CodeMap& map_;
  const State& state_;
  const CodePositions& positions_;
  GId followed_;
  const CodePosition* position_;
  LineIndex focus_;
};

// Deep nesting must leave room for the text.
float CodeScene::indentOf(const CodeLine& line, float room) const {
  return std::min(canvas_.width("  ", Font::Mono) * static_cast<float>(line.indent), room / 3);
}

// A line breaks after a space or an opening bracket, and goes on two levels further in.
std::vector<CodeScene::Pieces> CodeScene::wrapped(const CodeLine& line, float room) const {
  room -= indentOf(line, room);
  if (canvas_.width(line.text, Font::Mono) <= room) return {gmpsim::piecesOf(line.text)};
  std::vector<Pieces> rows;
  for (std::string_view rest = line.text; !rest.empty();) {
    std::size_t end = rest.size();
    if (rows.size() + 1 < kMostWraps && canvas_.width(rest, Font::Mono) > room) {
      for (const CodePiece& piece : gmpsim::piecesOf(rest)) {
        const auto start = static_cast<std::size_t>(piece.text.data() - rest.data());
        const std::size_t gap =
            piece.syntax == Syntax::Plain ? piece.text.find_last_of(" (") : std::string_view::npos;
        if (gap == std::string_view::npos) continue;
        if (end < rest.size() && canvas_.width(rest.substr(0, start + gap + 1), Font::Mono) > room) break;
        end = start + gap + 1;
      }
    }
    if (rows.empty()) room -= canvas_.width("    ", Font::Mono);
    rows.push_back(gmpsim::piecesOf(rest.substr(0, end)));
    rest.remove_prefix(end);
  }
  return rows;
}

void CodeScene::drawPieces(Rect row, const Pieces& pieces) {
  constexpr float kRounding = 0.5F;  // the widths of the pieces need not add up to that of the line
  for (const CodePiece& piece : pieces) {
    const float width = canvas_.width(piece.text, Font::Mono);
    canvas_.text({row.x, row.y, row.w + kRounding, row.h}, piece.text, {Font::Mono, inkOf(piece.syntax)});
    if (width > row.w + kRounding) return;
    row.takeLeft(width);
  }
}

void CodeScene::drawText(Rect area, const CodeRow& row) {
  const CodeLine& line = map_.listing.lines[row.first];
  if (row.type == CodeRow::Type::Function) {
    const std::string name = line.text.substr(0, line.text.find('('));
    canvas_.text(area, name + "(…) { … }", kFoldPen);
  } else if (row.type == CodeRow::Type::Lines) {
    const std::int64_t count = row.last - row.first + 1;
    canvas_.text(area,
                 count == 1 ? say("code.folded_line", "// 1 more line")
                            : say("code.folded_lines", "// {} more lines", formatCount(count)),
                 kFoldPen);
  } else {
    const std::vector<Pieces> rows = wrapped(line, area.w);
    area.takeLeft(indentOf(line, area.w));
    for (const Pieces& pieces : rows) {
      drawPieces(area.takeTop(kCodeRow), pieces);
      if (&pieces == &rows.front()) area.takeLeft(canvas_.width("    ", Font::Mono));
    }
  }
}

void CodeScene::drawToken(Rect rect, GId id) {
  const GInfo* g = state_.g(id);
  if (g == nullptr) return;
  const Ref ref = Ref::g(id);
  const ToneStyle style = styleOf(toneOf(*g));
  canvas_.token(rect, refText(ref), style.fill, style.label, rect.h / 2);
  if (player_.selection() == ref) canvas_.outline(rect, color::kText, rect.h / 2, 1.5F);
  canvas_.hit(rect, Action::select(ref),
              player_.run().title(ref) + "\n" + statusText(*g, player_.run().header().names));
}

// The tokens stand against the text, with the followed one nearest. Those that do not fit are a count.
void CodeScene::drawGutter(Rect gutter, Rect whole, const CodeRow& row) {
  constexpr std::size_t kMostTokens = 4;
  const bool holdsFocus = row.first <= focus_ && focus_ <= row.last;
  std::vector<GId> ids;
  if (holdsFocus) ids.push_back(followed_);
  std::size_t count = 0;
  for (LineIndex line = row.first; line <= row.last; ++line) {
    if (positions_.countAt(line) == 0) continue;
    count += positions_.countAt(line);
    for (const GId id : positions_.at(line, kMostTokens)) {
      if (id != followed_ && ids.size() < kMostTokens) ids.push_back(id);
    }
  }
  std::size_t shown = 0;
  const auto rest = [&](std::size_t tokens) { return (tokens == 0 ? "" : "+") + crowdText(count - tokens); };
  for (const GId id : ids) {
    const float width = tokenWidth(Ref::g(id));
    const float reserve = shown + 1 < count ? canvas_.width(rest(shown + 1), Font::SmallBold) + kTokenGap : 0;
    if (width + reserve > gutter.w) break;
    drawToken(gutter.takeRight(width, kTokenGap), id);
    canvas_.anchor("line." + refText(Ref::g(id)), whole);
    ++shown;
  }
  if (shown == count) return;
  canvas_.text(gutter, rest(shown), {Font::SmallBold, color::kMuted, Align::Right});
  canvas_.hit(gutter, Action::select(Ref::g(ids[std::min(shown, ids.size() - 1)])),
              say("code.crowd", "Goroutines here: {}. Click to follow one of them.",
                  formatCount(static_cast<std::int64_t>(count))));
}

// Room for any goroutine of the run beside a count of the others. It is the same throughout, so the text
// stands still.
float CodeScene::leastGutter() const {
  constexpr std::size_t kLongestCrowdText = 4;
  const std::vector<Lane>& gs = player_.run().lanes().of(Section::Gs);
  const std::string highest = gs.empty() ? "" : refText(gs.back().ref);
  const std::string others = "+" + std::to_string(gs.size()).substr(0, kLongestCrowdText);
  return std::ceil(canvas_.widthWithAnyDigits(highest + others, Font::SmallBold)) + kTokenPadding +
         3 * kTokenGap;
}

void CodeScene::drawListing(Rect area) {
  constexpr float kMostGutter = 120, kFullLine = 360, kGutterGap = 5;
  const float gutter = std::max(std::min(area.w - kFullLine, kMostGutter), leastGutter());
  const float room = area.w - gutter - kGutterGap;
  const auto heightOfLine = [&](LineIndex line) { return wrapped(map_.listing.lines[line], room).size(); };
  const std::uint32_t program = position_ != nullptr ? position_->program : map_.scenario.main;
  const LineIndex centre = focus_ != kNoLine ? focus_ : map_.listing.functions[program].first;
  Rect rest = area;
  for (const CodeRow& row :
       chooseRows(map_.listing, centre, static_cast<std::size_t>(area.h / kCodeRow), heightOfLine)) {
    const float height =
        kCodeRow * static_cast<float>(row.type == CodeRow::Type::Line ? heightOfLine(row.first) : 1);
    if (height > rest.h) break;
    const Rect whole = rest.takeTop(height);
    if (row.first <= focus_ && focus_ <= row.last) {
      canvas_.box(whole, color::kControl, 3);
      canvas_.anchor("line", whole.inset(0, 2));  // so that a ring round it touches no other line
    }
    Rect text = whole;
    drawGutter(text.takeLeft(gutter, kGutterGap).takeTop(kCodeRow).inset(0, 1), whole, row);
    drawText(text, row);
  }
  canvas_.anchor("code", {area.x, area.y, area.w, rest.y - area.y});
}

// The frames hang on a line, and the innermost is marked. If they do not all fit, those after the first go.
void CodeScene::drawFrames(Rect area, const CallChain& chain, Tone tone) {
  constexpr float kRail = 14, kDot = 6;
  const std::vector<std::string> tips = tipsOf(chain, player_.run().header().policy.poller);
  const std::size_t count = chain.frames.size(), room = static_cast<std::size_t>(area.h / kCodeRow);
  const std::size_t hidden = count > room ? count - room + 1 : 0;
  const float rail = area.x + kRail / 2;
  if (count > 1 && room > 1) {
    const float length = kCodeRow * static_cast<float>(std::min(count, room) - 1);
    canvas_.line({rail, area.y + kCodeRow / 2}, {rail, area.y + kCodeRow / 2 + length}, color::kDim);
  }
  for (std::size_t index = 0; index < count && area.h >= kCodeRow; ++index) {
    const Rect whole = area.takeTop(kCodeRow);
    Rect row = whole;
    const Rect dot = row.takeLeft(kRail, 2).inset((kRail - kDot) / 2, 0).middle(kDot);
    if (index == 1 && hidden > 0) {
      canvas_.text(row, "…", kFoldPen);
      index += hidden - 1;
      continue;
    }
    const bool innermost = index + 1 == count;
    if (innermost) canvas_.box(whole, color::kControl, 3);
    canvas_.box(dot, innermost ? fillOf(tone) : color::kDim, kDot / 2);
    const Pen pen{Font::Mono, innermost || index < chain.ownFrames ? color::kText : color::kMuted};
    std::string_view name = chain.frames[index];
    // One of Windows' names is too long for a row.
    if (innermost && area.h >= kCodeRow && canvas_.width(name, Font::Mono) > row.w) {
      const std::string_view start = canvas_.wrap(name, Font::Mono, row.w, 2).front();
      const Rect next = area.takeTop(kCodeRow);
      canvas_.box(next, color::kControl, 3);
      canvas_.text({row.x, next.y, row.w, next.h}, name.substr(start.size()), pen);
      name = start;
    }
    canvas_.put(row, name, pen);
    if (innermost && canvas_.width(chain.result, Font::Mono) <= row.w)
      canvas_.text(row, chain.result, {Font::Mono, color::kWarning});
    canvas_.tip(whole, index < chain.ownFrames ? say("code.own_function", "A function of the program.")
                                               : tips[index]);
    canvas_.anchor("call." + chain.frames[index], whole);
  }
}

void CodeScene::drawGoroutineChain(Rect area, GId id, const Moment& moment) {
  const Ref ref = Ref::g(id);
  const GInfo* g = state_.g(id);
  canvas_.anchor("calls." + refText(ref), area);
  Rect heading = area.takeTop(kChainHeading).takeTop(kCodeRow);
  if (g == nullptr) {
    canvas_.text(heading, say("code.not_alive", "{} does not exist now", refText(ref)),
                 {Font::Body, color::kMuted});
    return;
  }
  drawToken(heading.takeLeft(tokenWidth(ref), 6), id);
  canvas_.text(heading, say("code.goroutine_calls", "its calls"), {Font::Body, color::kMuted});
  const CodePosition* position = positions_.find(id);
  drawFrames(area,
             position != nullptr ? goroutineChain(map_, *position, moment)
                                 : runtimeGoroutineChain(*g, player_.run().header().names[g->name], moment),
             toneOf(*g));
}

// The second chain is that of whoever else has caused the event.
void CodeScene::drawChains(Rect area) {
  const Moment moment{player_.run().events(), player_.index(), state_, player_.run().header().policy};
  canvas_.anchor("calls", area);
  const Rect first = area.takeLeft(std::floor(area.w / 2) - 2, 4);
  const bool chosen = player_.selection() == Ref::g(followed_);
  if (followed_ != kNoG && (chosen || state_.g(followed_) != nullptr))
    drawGoroutineChain(first, followed_, moment);
  const GId doer = doerOf(moment);
  if (doer != kNoG && doer != followed_) return drawGoroutineChain(area, doer, moment);
  const ThreadChain thread = threadChain(moment);
  const MInfo* m = state_.m(thread.m);
  // Once time has moved on, sysmon's last event is of no interest to a reader of the program.
  if (m == nullptr || (m->sysmon && player_.time() > player_.event().t)) return;
  const Ref ref = Ref::m(thread.m);
  const Tone tone = toneOf(*m, state_);
  canvas_.anchor("calls." + refText(ref), area);
  Rect heading = area.takeTop(kChainHeading).takeTop(kCodeRow);
  const Rect token = heading.takeLeft(tokenWidth(ref), 6);
  canvas_.token(token, refText(ref), fillOf(tone), styleOf(tone).label, 2);
  canvas_.hit(token, Action::select(ref), activityText(*m, state_, moment.policy.poller));
  canvas_.text(heading, say("code.thread_calls", "the thread's own calls"), {Font::Body, color::kMuted});
  drawFrames(area, thread.chain, tone);
}

}  // namespace

void drawCode(Canvas& canvas, Rect area, const Player& player) {
  constexpr float kWide = 760, kChainsWidth = 384, kChainRows = 9;
  if (player.run().code() == nullptr) {
    canvas.paragraph(area, noCodeText(), {Font::Body, color::kMuted});
    return;
  }
  CodeScene scene(canvas, player);
  Rect chains;
  if (area.w >= kWide) {
    chains = area.takeRight(kChainsWidth, 2 * kCodeGap);
    canvas.line({chains.x - kCodeGap, area.y}, {chains.x - kCodeGap, area.bottom()}, color::kLine);
  } else {
    chains = area.takeBottom(std::min(kChainHeading + kChainRows * kCodeRow, std::floor(area.h * 0.45F)),
                             kCodeGap);
    canvas.line({area.x, chains.y - kCodeGap / 2}, {area.right(), chains.y - kCodeGap / 2}, color::kLine);
  }
  scene.drawListing(area);
  scene.drawChains(chains);
}

}  // namespace gmpsim::ui
