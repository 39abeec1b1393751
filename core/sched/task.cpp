#include "core/sched/task.hpp"

#include <cstring>

#include "core/sched/m.hpp"

namespace gmpsim::rt {
namespace {

// After each frame: the G whose M's pool it goes back to, or null for the heap.
struct FrameTrailer {
  G* g;
};

void* endOfFrame(void* frame, std::size_t size) { return static_cast<std::byte*>(frame) + size; }

}  // namespace

void* allocateFrame(G* g, std::size_t size) {
  const std::size_t whole = size + sizeof(FrameTrailer);
  void* frame = g != nullptr ? g->m->frames.allocate(whole) : ::operator new(whole);
  std::memcpy(endOfFrame(frame, size), &g, sizeof(FrameTrailer));
  return frame;
}

void releaseFrame(void* frame, std::size_t size) {
  FrameTrailer trailer{};
  std::memcpy(&trailer, endOfFrame(frame, size), sizeof trailer);
  if (trailer.g == nullptr) return ::operator delete(frame);
  // A G has no M here only if it is destroyed after the run, and then the pool is about to go.
  if (trailer.g->m != nullptr) trailer.g->m->frames.release(frame, size + sizeof trailer);
}

void Frames::rethrow() {
  const std::exception_ptr taken = std::exchange(exception, nullptr);
  std::rethrow_exception(taken);
}

void keepException(Frames& g) {
  try {
    throw;
  } catch (const RunEnded&) {
    throw;
  } catch (...) {
    g.exception = std::current_exception();
  }
}

}  // namespace gmpsim::rt
