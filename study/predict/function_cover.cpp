#include "study/predict/function_cover.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::study {
namespace {

using derive::Index;
using derive::Step;
using derive::StepKind;

void requireFunction(const derive::Model& model, derive::Code& code, const std::string& function) {
  const std::set<std::string_view> all = functionsOf(model, code);
  if (all.contains(function)) return;
  // People leave out the package and the receiver more often than they misspell.
  const std::string ending = function.substr(std::min(function.rfind('.') + 1, function.size()));
  std::string nearest = nearestSpelling(function, {all.begin(), all.end()});
  for (const std::string_view known : all) {
    const bool better = nearest.empty() || (isFrameworkFunction(nearest) && !isFrameworkFunction(known));
    if (better && known.ends_with('.' + ending)) nearest = known;
  }
  throw Error(model.origin + ": no stack in this trace has the function " + inQuotes(function) +
              (nearest.empty() ? "; `gmpsim explain` and `gmpsim profile` name those that it has"
                               : "; did you mean " + inQuotes(nearest) + "?"));
}

}  // namespace

std::set<std::string_view> functionsOf(const derive::Model& model, derive::Code& code) {
  std::set<std::string_view> all;
  for (const derive::EpisodeKind& kind : model.kinds) all.insert(kind.function);
  for (NameId id = 1; id < model.names->size(); ++id) {
    for (const Frame& frame : code[id].frames) {
      if (frame.line != 0) all.insert(frame.function);
    }
  }
  return all;
}

FunctionCover::FunctionCover(const derive::Model& model, const std::string& function)
    : model_(model), function_(function), code_(*model.names), whole_(model.episodes.size()) {
  requireFunction(model, code_, function);
  std::vector<Index> covered;
  for (Index index = 0; index < model.episodes.size(); ++index) {
    const derive::Episode& episode = model.episodes[index];
    const derive::EpisodeKind& kind = model.kinds[episode.kind];
    if (kind.drive != derive::Drive::Request && kind.function == function) covered.push_back(index);
    for (const Step& step : episode.steps) {
      if (step.kind == StepKind::Go && holds(step.stack)) covered.push_back(step.child);
    }
    for (const Piece& piece : piecesOf(episode)) {
      if (piece.sightings == 0) continue;
      Tally& tally = tallies_[{piece.from, piece.to, piece.size}];
      tally.sightings += piece.sightings;
      tally.inside += piece.inside;
    }
  }
  while (!covered.empty()) {
    const Index episode = covered.back();
    covered.pop_back();
    if (whole_[episode]) continue;
    whole_[episode] = true;
    for (const Step& step : model.episodes[episode].steps) {
      if (step.kind == StepKind::Go) covered.push_back(step.child);
    }
  }
}

bool FunctionCover::holds(NameId stack) {
  const auto [known, isNew] = holds_.try_emplace(stack);
  if (isNew) known->second = code_.passesThrough(stack, function_);
  return known->second;
}

bool FunctionCover::isOutermostOwn(NameId stack) {
  const std::vector<Frame>& frames = code_[stack].frames;
  const auto own = std::find_if(frames.rbegin(), frames.rend(),
                                [](const Frame& frame) { return frame.author != Author::Framework; });
  return own != frames.rend() && own->function == function_;
}

std::vector<FunctionCover::Piece> FunctionCover::piecesOf(const derive::Episode& episode) {
  std::vector<Piece> pieces;
  Piece piece;
  Duration work = 0;
  for (std::size_t i = 0; i < episode.steps.size(); ++i) {
    const Step& step = episode.steps[i];
    work += step.work;
    if (step.kind == StepKind::Sighting) {
      // The collector's own stacks stop short of the program's.
      const bool tells =
          code_[step.stack].frames.size() > 1 && !code_.functionOf(step.stack).starts_with("runtime.");
      piece.sightings += int{tells};
      piece.inside += int{tells && holds(step.stack)};
      continue;
    }
    piece.last = i;
    piece.to = step.stack;
    piece.size = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(work)));
    pieces.push_back(piece);
    piece = {.first = i + 1, .from = step.stack};
    work = 0;
  }
  return pieces;
}

double FunctionCover::shareOf(const Piece& piece, bool ofHandler) {
  if (holds(piece.from) && holds(piece.to)) return 1;
  Tally like;
  for (int size = piece.size - 1; size <= piece.size + 1; ++size) {
    const auto tally = tallies_.find({piece.from, piece.to, size});
    if (tally == tallies_.end()) continue;
    like.sightings += tally->second.sightings;
    like.inside += tally->second.inside;
  }
  // A time slice or more is its own evidence. One sample of a shorter piece says less than all those like it.
  constexpr int kSizeOfSlice = std::bit_width(std::uint64_t{10 * kMillisecond});
  if (piece.sightings > 0 && piece.size >= kSizeOfSlice)
    return derive::shareOf(piece.inside, piece.sightings);
  if (like.sightings > 0) return derive::shareOf(like.inside, like.sightings);
  // With no evidence, the work goes to the program's code and not to the server round it.
  return ofHandler || isOutermostOwn(piece.from) || isOutermostOwn(piece.to) ? 1 : 0;
}

std::vector<FunctionCover::Shares> FunctionCover::sharesOf(Index index) {
  const derive::Episode& episode = model_.episodes[index];
  std::vector<Shares> shares(episode.steps.size(), {whole_[index] ? 1.0 : 0.0, whole_[index]});
  if (whole_[index]) return shares;
  bool ofHandler = model_.kinds[episode.kind].function == function_;
  for (const Piece& piece : piecesOf(episode)) {
    const double share = shareOf(piece, ofHandler);
    for (std::size_t i = piece.first; i <= piece.last; ++i) shares[i].work = share;
    const Step& step = episode.steps[piece.last];
    shares[piece.last].step = holds(step.stack);
    // A brief call is counted as work before its own step.
    if (shares[piece.last].step && step.kind == StepKind::Pass && piece.first == piece.last &&
        step.amount > 0)
      shares[piece.last].work = std::clamp(derive::shareOf(step.amount, step.work), share, 1.0);
    if (step.kind == StepKind::Reply) ofHandler = false;
  }
  return shares;
}

}  // namespace gmpsim::study
