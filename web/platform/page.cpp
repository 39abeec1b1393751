#include "web/platform/page.hpp"

#include <map>
#include <nlohmann/json.hpp>

extern "C" {
GMPSIM_IMPORT("page", "tell")
void pageTell(const char* topic, std::size_t topicBytes, const char* json, std::size_t jsonBytes);
// The first gives the length of the answer, and the second copies it.
GMPSIM_IMPORT("page", "ask") std::size_t pageAsk(const char* topic, std::size_t topicBytes);
GMPSIM_IMPORT("page", "takeAnswer") void pageTakeAnswer(char* into);
}

namespace gmpsim::web {

void tellPage(std::string_view topic, const nlohmann::json& message) {
  // Names in a trace need not be UTF-8.
  const std::string json = message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  pageTell(topic.data(), topic.size(), json.data(), json.size());
}

void keepPageTold(const std::string& topic, const nlohmann::json& message) {
  static std::map<std::string, nlohmann::json> told;
  const auto [last, isFirst] = told.try_emplace(topic);
  if (!isFirst && last->second == message) return;
  last->second = message;
  tellPage(topic, message);
}

nlohmann::json askPage(std::string_view topic) {
  std::string json(pageAsk(topic.data(), topic.size()), '\0');
  pageTakeAnswer(json.data());
  return nlohmann::json::parse(json);
}

}  // namespace gmpsim::web
