// What a goroutine keeps outside its frames. A run may end at any moment, and its goroutines are then never
// unwound, so all of this lives in the frame pool, which is dropped whole. Freeing takes the M of that
// moment, since a goroutine that has blocked may be on another; so it is a call, and not a destructor.
#pragma once

#include <memory>
#include <span>

#include "core/sched/m.hpp"
#include "core/sched/shared.hpp"

namespace gmpsim::rt {

// An object that several goroutines share, and that the last of them frees.
template <class T>
struct RefCounted {
  static RefCounted* create(M& m) { return &m.frames.create<RefCounted>(); }
  void retain(M& m) { users.add(m, 1); }
  void release(M& m) {
    const std::int32_t left = users.add(m, -1);
    if (left == 0) m.frames.destroy(*this);
  }

  [[no_unique_address]] T value;  // the count may lie in its padding
  Shared<std::int32_t> users{1};
};

template <class T>
std::span<T> createArray(M& m, std::size_t size) {
  if (size == 0) return {};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
  T* const items = static_cast<T*>(m.frames.allocate(size * sizeof(T)));
  std::uninitialized_default_construct_n(items, size);
  return {items, size};
}

template <class T>
void destroyArray(M& m, std::span<T> items) {
  static_assert(std::is_trivially_destructible_v<T>);
  if (!items.empty()) m.frames.release(items.data(), items.size_bytes());
}

}  // namespace gmpsim::rt
