#include "analysis/requests/relayed_requests.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

// A reader that has more than this with no reply takes a stream of messages, and not requests.
constexpr std::size_t kMostOpen = 256;
// By how many tokens a writer must favour one reader to count as that reader's.
constexpr int kConvincingVotes = 2;

bool waitsForWork(const GSpan& span) {
  return span.reason == WaitReason::ChanRecv || span.reason == WaitReason::Select;
}

}  // namespace

void RelayedRequests::see(const Sighting& sighting) {
  if (sighting.has(Trait::Accepts)) accepts_ |= isPlainProtocol(sighting.stack);
  if (!accepts_ || sighting.has(Trait::Accepts) || !isPlainProtocol(sighting.stack)) return;
  if (plain_.repliesItself(sighting.span.name) || plain_.callsBackend(sighting.stackId)) {
    if (readers_.size() > 0) readers_.erase(sighting.g());
  } else if (sighting.calls(Call::Read)) {
    read(sighting);
  } else if (sighting.calls(Call::Write)) {
    write(sighting);
  } else if (sighting.woken != nullptr) {
    if (sighting.starts() || waitsForWork(*sighting.woken)) pass(sighting);
  } else if (Reader* reader = readers_.find(sighting.g()); reader != nullptr && sighting.waitsToRead()) {
    if (reader->justBegan && !reader->open.empty()) reader->open.pop_back();  // the read got nothing
    reader->justBegan = false;
  } else if (sighting.span.status == GStatus::Waiting && sighting.span.reason == WaitReason::ChanRecv) {
    tokens_.erase(sighting.g());
  }
}

void RelayedRequests::read(const Sighting& sighting) {
  if (writers_.find(sighting.g()) != nullptr) return;
  Reader& reader = readers_[sighting.g()];
  reader.name = sighting.span.name;
  if (reader.firstRead == 0) reader.firstRead = sighting.stackId;
  reader.justBegan = sighting.stackId == reader.firstRead;
  if (reader.justBegan) begin(reader, sighting.input);
}

void RelayedRequests::begin(Reader& reader, Input& input) {
  if (reader.open.size() == kMostOpen) reader.open.erase(reader.open.begin());
  ++reader.requests;
  reader.open.push_back({input.takeOneOfMany(sequence_), reader.requests});
}

void RelayedRequests::pass(const Sighting& sighting) {
  const GId next = sighting.woken->g;
  Token token;
  if (Reader* own = readers_.find(sighting.g())) {
    // One read may have held several.
    if (own->open.empty() || own->open.back().carrier != kNoG) begin(*own, sighting.input);
    own->justBegan = false;
    token = {sighting.g(), own->open.back().number};
  } else if (const Token* carried = tokens_.find(sighting.g())) {
    token = *carried;
    tokens_.erase(sighting.g());
  }
  Reader* reader = readers_.find(token.reader);
  if (reader == nullptr) return;
  tokens_[next] = token;
  for (Request& request : reader->open) {
    if (request.number == token.number) request.carrier = next;
  }
}

bool RelayedRequests::isCarried(GId reader, const Request& request) const {
  const Token* token = tokens_.find(request.carrier);
  return token != nullptr && *token == Token{reader, request.number};
}

void RelayedRequests::write(const Sighting& sighting) {
  readers_.erase(sighting.g());
  const Token* carried = tokens_.find(sighting.g());
  Token token = carried != nullptr ? *carried : Token();
  tokens_.erase(sighting.g());
  Writer& writer = writers_[sighting.g()];
  if (token.reader != kNoG) {
    if (writer.votes == 0) writer.reader = token.reader;
    writer.votes += writer.reader == token.reader ? 1 : -1;
  }
  const bool knowsBetter = writer.votes >= kConvincingVotes || (writer.votes > 0 && token.reader == kNoG);
  if (knowsBetter && token.reader != writer.reader) token = {writer.reader};
  Reader* reader = readers_.find(token.reader);
  if (reader == nullptr) {
    if (writer.unmatched.size() < kMostOpen) writer.unmatched.push_back(found_.now());
    return;
  }

  std::vector<Request>& open = reader->open;
  // Now it is known whom the writes before this one were for.
  for (const Time written : std::exchange(writer.unmatched, {})) {
    if (!open.empty() && open.front().arrival.seen < written && open.front().number != token.number)
      finish(*reader, 0, sighting.g(), written, Ending::Completed);
  }
  for (Request& request : open) {
    if (request.firstWrite != kForever || request.arrival.seen >= sighting.span.from) continue;
    request.firstWrite = found_.now();
    request.firstWriter = sighting.g();
  }
  // Every write answers something. A worker that takes its next job without waiting keeps a token that is out
  // of date, so even a request that seems to be carried may be the one.
  const auto oldest = [&](const auto& test) {
    return std::find_if(open.begin(), open.end(), [&](const Request& request) {
      return request.firstWrite != kForever && test(request);
    });
  };
  auto answered = oldest([&](const Request& request) { return request.number == token.number; });
  const bool traced = answered != open.end();
  if (answered == open.end())
    answered = oldest([&](const Request& request) { return !isCarried(token.reader, request); });
  if (answered == open.end()) answered = oldest([](const Request& /*request*/) { return true; });
  if (answered == open.end()) return;
  auto index = static_cast<std::size_t>(answered - open.begin());
  finish(*reader, index, sighting.g(), found_.now(), Ending::Completed);
  // An older one that nobody carries must have left in one write with another.
  while (traced && index > 0) {
    --index;
    const Request& older = open[index];
    if (!isCarried(token.reader, older))
      finish(*reader, index, older.firstWriter, older.firstWrite, Ending::Completed);
  }
}

void RelayedRequests::finish(Reader& reader, std::size_t index, GId writer, Time end, Ending ending) {
  found_.add({reader.open[index].arrival, reader.name, writer, end, ending});
  if (index + 1 == reader.open.size()) reader.justBegan = false;
  reader.open.erase(reader.open.begin() + static_cast<std::ptrdiff_t>(index));
  reader.answered = true;
}

void RelayedRequests::exit(GId g) {
  if (!accepts_) return;
  readers_.erase(g);
  writers_.erase(g);
  tokens_.erase(g);
}

void RelayedRequests::leaveUnfinished() {
  std::vector<GId> ids;
  readers_.forEach([&](GId g, const Reader& /*reader*/) { ids.push_back(g); });
  std::sort(ids.begin(), ids.end());
  for (const GId id : ids) {
    Reader& reader = *readers_.find(id);
    for (std::size_t i = reader.open.size(); reader.answered && i > 0; --i) {
      const Request& request = reader.open[i - 1];
      if (isCarried(id, request)) finish(reader, i - 1, request.carrier, found_.now(), Ending::Unfinished);
    }
  }
}

}  // namespace gmpsim
