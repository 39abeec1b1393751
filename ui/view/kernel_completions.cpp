// IOCP and io_uring in the kernel scene: the operations that the kernel has been given, each with its buffer,
// and the completions that wait to be taken. io_uring has its submission queue before those.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/kernel_poller.hpp"

namespace gmpsim::ui {
namespace {

class CompletionsView : public PollerView {
 public:
  CompletionsView(Canvas& canvas, const Player& player, Rect area) : PollerView(canvas, player, area) {}

  void draw(Rect area) {
    constexpr float kCallerShare = 0.28F, kCompletedShare = 0.43F, kQueueShare = 0.42F;
    const bool uring = policy_.poller == PollerKind::IoUring;
    const Rect caller = takeCallerCard(area, kCallerShare);
    const Rect completed = area.takeRight(std::floor(area.w * kCompletedShare), kTokenGap);
    if (uring) {
      const Rect queue = tall_ ? area.takeTop(std::floor(area.h * kQueueShare), kTokenGap)
                               : area.takeTop(std::floor((area.h - kTokenGap) / 2), kTokenGap);
      drawSubmissions(card(queue, "submission_queue", {say("kernel.submissions.title", "Submission queue")},
                           say("kernel.submissions.tip",
                               "Operations that goroutines have written to shared memory, with no system "
                               "call. One io_uring_enter hands them all to the kernel.")));
    }
    drawOperations(area);
    const std::string title = uring ? say("kernel.completions.title", "Completion queue")
                                    : say("kernel.port.title", "Completion port");
    drawNews(card(completed, "ready_list",
                  {title, say("kernel.completions.brief", "Completions"),
                   uring ? "CQ" : say("kernel.port.brief", "Port")},
                  newsTip(policy_.poller)));
    drawCallerCard(caller, completed);
  }

 private:
  void drawSubmissions(Rect room) {
    if (drawIfAbsent(room)) return;
    room = room.inset(-4, 0);
    if (event_.is<ev::Submission>()) {
      const std::string entries = formatCount(static_cast<std::int64_t>(event_.as<ev::Submission>().entries));
      const Pen pen{Font::SmallBold, color::kGood};
      if (tall_) write(room.takeTop(pitchOf(Font::Small)), {"io_uring_enter"}, pen);
      return write(room.takeTop(pitchOf(Font::Small)),
                   {say("kernel.submissions.entered", "submits {} in one call", entries)}, pen);
    }
    const std::vector<SubmissionInfo>& queue = state_.submissionQueue();
    std::vector<FdChip> chips;
    for (std::size_t i = 0; i < std::min(queue.size(), IdList::kKept); ++i) {
      const SubmissionInfo& entry = queue[i];
      chips.push_back({entry.fd,
                       refText(Ref::fd(entry.fd)) + " " + nameOf(entry.cancels ? Call::Cancel : entry.call),
                       say("kernel.submissions.entry_tip", "The kernel has not seen this entry yet.")});
    }
    fdChips(room, chips, queue.size(), "submission_queue", Tone::Scheduling);
  }

  void drawOperations(Rect rect) {
    constexpr float kOperationWidth = 140;
    const std::string title = say("kernel.operations.title", "Operations");
    // The card's title counts those that do not fit, so the slots are needed before the card is drawn.
    Rect room = rect.inset(kCardMargin - 2, 2);
    room.takeTop(kCaption - 1);
    const auto columns = std::max(std::floor(room.w / kOperationWidth), 1.F);
    const std::vector<Rect> slots = slotsIn(room, std::floor((room.w + kTokenGap) / columns) - kTokenGap);
    const OperationsInView operations = operationsAt(player_, slots.size());
    const std::string more = operations.others > 0 ? " " + moreText(operations.others) : "";
    card(rect, "operations",
         {say("kernel.operations.whole_title", "Operations and buffers") + more, title + more},
         say("kernel.operations.tip",
             "What the kernel has been asked to do. It may use an operation's buffer until it has "
             "reported the completion, so the goroutine cannot return before that."));
    if (drawIfAbsent(room) || drawIfUnused(room)) return;
    if (operations.shown.empty() && operations.others == 0)
      write(room.takeTop(kToken), {say("machine.none", "none")}, kFaintPen);
    for (std::size_t i = 0; i < operations.shown.size(); ++i) drawOperation(slots[i], operations.shown[i]);
  }

  void drawOperation(Rect row, const OperationInView& shown) {
    const OperationInfo& operation = shown.operation;
    const Ref ref = Ref::fd(operation.fd);
    canvas_.anchor(anchorName("operation", ref), row);
    const std::string name = refText(ref) + " " + nameOf(operation.call);
    write(row.takeLeft(std::min(labelWidth(name), row.w), 0), {name}, {Font::SmallBold, color::kAccent});
    canvas_.hit(row, Action::select(ref), tipFor(shown));
    const bool failed = hasFailed(shown);
    const bool succeeded = shown.outcome && !failed, troubled = operation.cancelling || failed;
    if (succeeded) canvas_.box(row, withAlpha(color::kGood, 0x50), 3);
    const Color ink = troubled ? color::kWarning : color::kText;
    const Color edge = troubled ? color::kWarning : color::kDim;
    canvas_.outline(row, succeeded ? color::kGood : edge, 3);
    const auto [words, brief] = contentOf(shown);
    write(row.inset(1, 0), {words, brief, ""}, {Font::Small, ink, Align::Center});
  }

  static bool hasFailed(const OperationInView& shown) {
    const IoError error = shown.outcome ? shown.outcome->error : IoError::None;
    return error != IoError::None && error != IoError::InProgress;
  }

  // What its buffer is for, or what has become of it; and the same in less room.
  static std::pair<std::string, std::string> contentOf(const OperationInView& shown) {
    const OperationInfo& operation = shown.operation;
    const bool moves = operation.call == Call::Read || operation.call == Call::Write;
    const std::string size =
        formatBytes(static_cast<std::int64_t>(shown.outcome ? shown.outcome->value : operation.value));
    if (hasFailed(shown)) return {wordsOf(shown.outcome->error), "×"};
    if (shown.outcome && moves && shown.outcome->error == IoError::None)
      return {say("kernel.operation.moved", "{} done", size), size};
    if (shown.outcome) return {say("kernel.operation.done", "done"), ""};
    if (operation.cancelling) return {say("kernel.operation.cancelling", "cancelling"), "×"};
    if (moves) return {say("kernel.operation.buffer", "{} buffer", size), size};
    return {say("kernel.operation.pending", "pending"), ""};
  }

  static std::string tipFor(const OperationInView& shown) {
    const GId g = shown.operation.g;
    if (shown.outcome)
      return say("kernel.operation.ended_tip", "The kernel is done with it, and G{} has yet to hear of that.",
                 g);
    if (shown.operation.cancelling)
      return say("kernel.operation.cancelling_tip",
                 "G{} has asked the kernel to give it up, and must still wait for its completion.", g);
    return say("kernel.operation.pending_tip", "The kernel will do it for G{} as soon as the socket allows.",
               g);
  }
};

}  // namespace

void drawCompletions(Canvas& canvas, Rect area, const Player& player) {
  CompletionsView(canvas, player, area).draw(area);
}

}  // namespace gmpsim::ui
