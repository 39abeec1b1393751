#include "analysis/gotrace/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/gotrace/frontier.hpp"
#include "analysis/gotrace/reader.hpp"
#include "analysis/gotrace/replay.hpp"
#include "core/base/text.hpp"
#include "core/base/thread.hpp"

namespace gmpsim {
namespace gotrace {
namespace {

class Importer {
 public:
  Importer(InputFile& in, TraceSink& sink, Progress* progress)
      : in_(in), sink_(sink), progress_(progress), reader_(in) {}

  void run() {
    std::unique_ptr<Generation> generation = reader_.next();
    if (generation == nullptr) {
      throw BrokenTrace(in_.position(),
                        "the file ends before the trace's first generation does; was trace.Stop called?");
    }
    open(*generation);
    while (generation != nullptr && merge(*generation)) {
      wholeBytes_ = generation->end;
      generation.reset();
      generation = reader_.next();
      if (generation != nullptr) symbols_.use(*generation);
    }
    close();
  }

 private:
  void open(const Generation& first) {
    origin_ = originOf(first);
    header_.source = Source::Go;
    header_.notes.push_back(
        fmt::format("An execution trace of {}. Go records no run queues, polls, descriptors or spinning: "
                    "they are unknown.",
                    reader_.writtenBy()));
    symbols_.use(first);
    symbols_.survey();  // meets most faults of a file before the sink has begun
    sink_.begin(header_);
    out_.open(first.begin);
  }

  void close() {
    std::vector<std::string>& notes = header_.notes;
    if (entities_.anyRenumbered()) {
      notes.push_back(
          fmt::format("Goroutines whose ids were very large, or used twice, are numbered from G{}.",
                      Entities::kFirstSpareId));
    }
    if (out_.unseenGoroutines() > 0) {
      notes.push_back(
          fmt::format("Goroutines that only waited, and of which the trace has no stack: {}. They are named "
                      "{}, and are not "
                      "counted as the program's, since some are the runtime's.",
                      formatCount(out_.unseenGoroutines()), kUnknownGoroutine));
    }
    if (symbols_.exhausted()) notes.emplace_back("Later stacks and labels are left out: they are too large.");
    if (cancelled_) {
      notes.push_back(fmt::format("Reading was cancelled at {}.", formatDuration(out_.now())));
    } else if (reader_.cutShort()) {
      notes.push_back(fmt::format(
          "The file is truncated. It is read up to its last whole generation, at {}; the "
          "{} after that are left out.",
          formatDuration(out_.now()), formatBytes(static_cast<std::int64_t>(in_.position() - wholeBytes_))));
    } else {
      out_.finish();
    }
    out_.flush();
    sink_.end();
  }

  std::vector<Stream> streamsOf(const Generation& generation) {
    std::vector<Stream> streams;
    for (const auto& [tid, batches] : generation.threads) {
      Stream& stream = streams.emplace_back(Stream{{generation, batches, origin_}});
      stream.cursor.next();
      stream.thread = &out_.meetThread(tid, stream.cursor.record().position);
    }
    return streams;
  }

  // Takes the earliest record that need not wait, again and again. False if cancelled.
  bool merge(const Generation& generation) {
    entities_.reclaimThreads();
    replay_.beginGeneration();
    if (const auto& snapshot = generation.snapshot)
      out_.readWallClock(snapshot->unixNanos, timeOf(generation, snapshot->ticks, generation.begin));
    samples_ = generation.samples;
    sampleDue_ = timeOfNextSample(generation);
    std::vector<Stream> streams = streamsOf(generation);
    Frontier frontier;
    for (Stream& stream : streams) frontier.push(stream);

    std::vector<Stream*> waiting;
    while (!frontier.empty() && !cancelled_) {
      Stream& stream = frontier.first();
      if (replay_.mustWait(*stream.thread, stream.cursor.record())) {
        frontier.dropFirst();
        waiting.push_back(&stream);
        --waitsLeft_;
        if (frontier.empty() || waitsLeft_ < 0) giveUp(*waiting.front());
        continue;
      }
      // Those that wait are earlier, so they are tried again after one record.
      const bool hasMore = advance(generation, stream, waiting.empty() ? frontier.secondTime() : 0);
      if (hasMore) {
        frontier.placeFirstAnew();
      } else {
        frontier.dropFirst();
      }
      for (Stream* other : waiting) frontier.push(*other);
      waiting.clear();
    }
    if (!cancelled_) showSamplesBefore(generation, kForever);
    if (progress_ != nullptr) progress_->fraction = in_.fraction();
    return !cancelled_;
  }

  // Applies the stream's record, and the following ones that come before `until`. False at its end.
  bool advance(const Generation& generation, Stream& stream, Time until) {
    const Record& record = stream.cursor.record();
    do {
      if (sampleDue_ < record.time) showSamplesBefore(generation, record.time);
      replay_.apply(*stream.thread, stream.cursor);
      waitsLeft_ += kWaitsPerRecord;
      ++applied_;
      if (applied_ % kRecordsPerLook == 1) lookForCancel();
      if (!stream.cursor.next()) return false;
    } while (record.time < until && !cancelled_ && !replay_.mustWait(*stream.thread, record));
    return true;
  }

  void lookForCancel() {
    letOthersRun();
    if (progress_ != nullptr) cancelled_ = progress_->cancel;
  }

  [[nodiscard]] Time timeOf(const Generation& generation, std::uint64_t ticks, std::uint64_t position) const {
    return timeFromClock(static_cast<double>(ticks) * generation.tickNanoseconds - origin_, position);
  }

  [[nodiscard]] Time timeOfNextSample(const Generation& generation) const {
    return samples_.empty() ? kForever
                            : timeOf(generation, samples_.front().ticks, samples_.front().position);
  }

  void showSamplesBefore(const Generation& generation, Time time) {
    while (sampleDue_ < time) {
      out_.sampled(samples_.front(), sampleDue_);
      samples_ = samples_.subspan(1);
      sampleDue_ = timeOfNextSample(generation);
    }
  }

  [[noreturn]] static void giveUp(const Stream& stream) {
    const Record& record = stream.cursor.record();
    throw BrokenTrace(record.position,
                      fmt::format("the events cannot be put in order: this {} waits for one that is missing",
                                  layoutOf(record.type).name));
  }

  // Records rarely wait. A bound on it keeps the time linear for a file in which thousands always do.
  static constexpr std::int64_t kWaitsPerRecord = 16;
  static constexpr std::int64_t kFreeWaits = 10'000'000;
  static constexpr std::uint64_t kRecordsPerLook = 65'536;  // at whether the import is cancelled

  InputFile& in_;
  TraceSink& sink_;
  Progress* progress_;
  GenerationReader reader_;
  TraceHeader header_;
  Entities entities_;
  Symbols symbols_{header_.names};
  Translator out_{entities_, symbols_, sink_};
  Replay replay_{entities_, symbols_, out_};
  double origin_ = 0;
  std::span<const CpuSample> samples_;  // the generation's, that are still to come
  Time sampleDue_ = kForever;
  std::uint64_t wholeBytes_ = 0;
  std::uint64_t applied_ = 0;
  std::int64_t waitsLeft_ = kFreeWaits;
  bool cancelled_ = false;
};

}  // namespace
}  // namespace gotrace

void importGoTrace(InputFile& in, TraceSink& sink, Progress* progress) {
  try {
    gotrace::Importer(in, sink, progress).run();
  } catch (const gotrace::BrokenTrace& fault) {
    throw Error(fmt::format("{}: {}", printable(in.path()), fault.what()));
  }
}

void importGoTrace(const std::string& path, TraceSink& sink, Progress* progress) {
  InputFile in(path);
  importGoTrace(in, sink, progress);
}

}  // namespace gmpsim
