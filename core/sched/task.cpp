#include "core/sched/task.hpp"

#include "core/sched/m.hpp"

namespace gmpsim::rt {
namespace {

// Before each frame: the G whose M's pool it goes back to, or null for the heap.
struct alignas(16) FrameHeader {
  G* g;
};

}  // namespace

void* allocateFrame(G* g, std::size_t size) {
  size += sizeof(FrameHeader);
  void* block = g != nullptr ? g->m->frames.allocate(size) : ::operator new(size);
  return new (block) FrameHeader{g} + 1;
}

void releaseFrame(void* frame, std::size_t size) {
  FrameHeader* header = static_cast<FrameHeader*>(frame) - 1;
  if (header->g == nullptr) return ::operator delete(header);
  // A G has no M here only if it is destroyed after the run, and then the pool is about to go.
  if (header->g->m != nullptr) header->g->m->frames.release(header, size + sizeof(FrameHeader));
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
