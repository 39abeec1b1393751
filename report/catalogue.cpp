#include "report/catalogue.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"
#include "core/json/field.hpp"

namespace gmpsim {
namespace {

std::vector<std::string> catalogueFilesIn(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error); !error && at != fs::recursive_directory_iterator();
       at.increment(error)) {
    // Editors leave hidden files beside the one that is open.
    const bool hidden = at->path().filename().string().starts_with('.');
    std::error_code unreadable;
    if (!hidden && at->path().extension() == ".json" && at->is_regular_file(unreadable))
      paths.push_back(at->path());
  }
  if (error) throw Error(printable(folder) + ": cannot read the translations: " + error.message());
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string catalogueFileText(const std::string& path) {
  constexpr auto kLimit = static_cast<std::size_t>(limits::kJsonBytes);
  InputFile file(path);
  const std::string_view text = file.peek(kLimit + 1);
  if (text.size() > kLimit)
    throw Error(printable(path) + ": a file of translations is at most " + formatBytes(limits::kJsonBytes));
  return std::string(text);
}

std::string_view environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// "zh", from "zh_CN.UTF-8" or "zh-Hans".
std::string_view languagePartOf(std::string_view locale) {
  return locale.substr(0, locale.find_first_of("_-.@"));
}

}  // namespace

std::string_view ownNameOf(Language language) {
  switch (language) {
    case Language::En:
      return "English";
    case Language::Zh:
      return "中文";
  }
  unknownEnumerator();
}

Language languageAfter(Language language) {
  return static_cast<Language>((static_cast<std::size_t>(language) + 1) % enumeratorCount<Language>());
}

std::string translationNote() { return say("language.note", ""); }

Language languageOfLocale() {
  std::string_view locale;
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (locale.empty()) locale = environmentValue(name);
  }
  if (locale == "C" || locale == "POSIX") return Language::En;
  const std::string preferences = std::string(environmentValue("LANGUAGE")).append(":").append(locale);
  for (std::string_view rest = preferences; !rest.empty();) {
    const std::string_view preferred = rest.substr(0, rest.find(':'));
    if (const auto language = enumeratorNamed<Language>(languagePartOf(preferred))) return *language;
    rest.remove_prefix(std::min(preferred.size() + 1, rest.size()));
  }
  return Language::En;
}

Catalogue readCatalogue(const std::string& folder) {
  const std::vector<std::string> paths = catalogueFilesIn(folder);
  Catalogue catalogue;
  std::map<std::string, const std::string*> firstPaths;
  for (const std::string& path : paths) {
    const std::string text = catalogueFileText(path);
    const Document document(text, path);
    for (const auto& [id, translation] : document.root().members()) {
      const std::string& first = catalogue.try_emplace(id, translation.text()).first->second;
      const std::string& firstPath = *firstPaths.try_emplace(id, &path).first->second;
      if (first != translation.text())
        translation.failAtKey("this has another translation in " + printable(firstPath));
    }
  }
  return catalogue;
}

void useLanguage(Language language, const std::string& localesFolder) {
  if (language == Language::En) return useCatalogue(nullptr);
  // None is ever dropped, since a job may be in the middle of a sentence.
  static std::map<std::string, Catalogue> catalogues;
  const std::string folder = localesFolder + "/" + nameOf(language);
  if (!catalogues.contains(folder)) catalogues.emplace(folder, readCatalogue(folder));
  useCatalogue(&catalogues.at(folder));
}

}  // namespace gmpsim
