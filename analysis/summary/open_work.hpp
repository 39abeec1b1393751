// The requests and spans that have begun and not yet ended, in memory that follows their number.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/id_map.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

class OpenWork {
 public:
  struct Item {
    Time start = 0;
    std::uint32_t group = 0;  // a request's client group, or the NameId of a span's label
    std::uint32_t owner = 0;  // its connection, or its goroutine
  };

  // Takes note of the four kinds of event that begin and end them, and passes over the rest.
  void observe(const Event& event) {
    if (event.is<ev::RequestStart>()) return startRequest(event);
    if (event.is<ev::RequestDone>())
      return requests_.popFront(static_cast<std::uint32_t>(event.as<ev::RequestDone>().connection));
    if (event.is<ev::SpanBegin>())
      return spans_.pushFront({event.t, event.as<ev::SpanBegin>().label, event.g});
    if (event.is<ev::SpanEnd>()) return spans_.popFront(event.g);
  }
  // The spans that a goroutine leaves open as it exits, which only a Go program can do. They are cut short.
  std::vector<Item> abandonSpans(GId g) { return spans_.takeAll(g); }

  // Oldest first.
  [[nodiscard]] std::vector<Item> requests() const { return requests_.all(); }
  [[nodiscard]] std::vector<Item> spans() const { return spans_.all(); }

 private:
  // A list for each owner. A connection's requests end in order, and a goroutine's spans in reverse.
  class Lists {
   public:
    void pushFront(const Item& item);
    void pushBack(const Item& item);
    void popFront(std::uint32_t owner);
    std::vector<Item> takeAll(std::uint32_t owner);
    [[nodiscard]] std::vector<Item> all() const;

   private:
    static constexpr std::uint32_t kNone = ~std::uint32_t{0};

    struct Node {
      Item item;
      std::uint32_t next = kNone;
    };
    struct Ends {
      std::uint32_t front = kNone;
      std::uint32_t back = kNone;
    };

    std::uint32_t newNode(const Item& item, std::uint32_t next);

    IdMap<Ends> byOwner_;
    std::vector<Node> nodes_;
    std::uint32_t free_ = kNone;
  };

  void startRequest(const Event& event);

  Lists requests_;
  Lists spans_;
};

}  // namespace gmpsim
