// The languages of the window, and the files that hold their translations. The files are read while the
// program runs, so that a translator needs no build.
#pragma once

#include <string>
#include <string_view>

#include "core/base/enum.hpp"
#include "report/message.hpp"

namespace gmpsim {

// Each is spelled as its option and its folder under locales/ are. English is in the program.
GMPSIM_ENUM(Language, En, Zh)

// As its own readers write it: "English", "中文".
std::string_view ownNameOf(Language language);
// The one that a switch of language leads to.
Language languageAfter(Language language);
// What the reader should know of the translation in use. It is empty for English.
std::string translationNote();

// The first of the user's languages that there is a translation for, going by LANGUAGE, LC_ALL, LC_MESSAGES
// and LANG as gettext does; or else English.
Language languageOfLocale();

// Every .json file in that folder and below it, merged. Throws Error, naming the file and the place, if one
// is malformed or gives an id another text than an earlier file did.
Catalogue readCatalogue(const std::string& folder);

// Has say() use the catalogue in `localesFolder`/LANGUAGE, which is read the first time. If that fails it
// throws Error, and the language stays. Call it from one thread only.
void useLanguage(Language language, const std::string& localesFolder);

}  // namespace gmpsim
