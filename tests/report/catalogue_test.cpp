// The files of translations: how they are read and chosen, and that the Chinese is whole.
#include "report/catalogue.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "core/base/error.hpp"
#include "report/error_text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {
namespace {

struct LocalesFolder {
  LocalesFolder() { std::filesystem::create_directories(scratch.path("zh/lessons")); }
  ~LocalesFolder() { useCatalogue(nullptr); }

  [[nodiscard]] std::string refusal() const {
    try {
      readCatalogue(scratch.path("zh"));
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  Scratch scratch;
};

// Sets a variable, or with no value unsets it, for as long as it lasts.
class LocaleVariable {
 public:
  LocaleVariable(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    set(value);
  }
  LocaleVariable(const LocaleVariable&) = delete;
  LocaleVariable& operator=(const LocaleVariable&) = delete;
  ~LocaleVariable() { set(before_ ? before_->c_str() : nullptr); }

 private:
  void set(const char* value) const { value == nullptr ? unsetenv(name_) : setenv(name_, value, 1); }

  const char* name_;
  std::optional<std::string> before_;
};

std::string languageUnder(const char* language, const char* all, const char* messages, const char* lang) {
  const LocaleVariable variables[]{
      {"LANGUAGE", language}, {"LC_ALL", all}, {"LC_MESSAGES", messages}, {"LANG", lang}};
  return nameOf(languageOfLocale());
}

// What the tool says of one message and one file of its translations.
Printed listMessagesOn(const std::string& option, const std::string& translations) {
  Shell shell;
  shell.write("code", R"(say("a.b", "{} of {:.1f}", 1, 2.0);)");
  shell.write("words", translations);
  return shell.run(
      "install -D code ui/a.cpp && install -D words locales/zh/a.json && \"$ROOT/tools/list-messages\" " +
      option + " zh .");
}

}  // namespace

TEST_CASE(
    "every message has its Chinese, with braces that fit, and no Chinese is of a message that is gone") {
  const Printed checked = Shell().run(R"("$ROOT/tools/list-messages" --check zh)");
  CHECK_MESSAGE(checked.status == 0, checked.err);
  CHECK(readCatalogue(GMPSIM_SOURCE_DIR "/locales/zh").at("term.word.ready") == "pdReady");
}

TEST_CASE("the check of a language finds each kind of fault") {
  CHECK(listMessagesOn("--check", R"({"a.b": "{1:.1f} 中的 {0} {{}}", "A title": "标题"})").status == 0);
  CHECK(contains(listMessagesOn("--check", "{}").err, R"(ui/a.cpp:1: "a.b" has no translation)"));
  CHECK(contains(listMessagesOn("--check", R"({"a.b": "{} {:.1f}", "a.c": "旧"})").err,
                 R"(locales/zh/a.json: "a.c" is no message)"));
  for (const std::string wrong : {"{}", "{} {}", "{0} {:.1f}", "{} {:.1f} {}", "{} {:.1f} }"}) {
    const Printed checked = listMessagesOn("--check", R"({"a.b": ")" + wrong + "\"}");
    CHECK(checked.status == 1);
    CHECK_MESSAGE(contains(checked.err, R"(the braces of "a.b" do not fit)"), wrong);
  }
}

TEST_CASE("a translator can list what is left to do") {
  CHECK(contains(listMessagesOn("--missing", "{}").out, R"("a.b": "{} of {:.1f}")"));
  CHECK(listMessagesOn("--missing", R"({"a.b": "{} {:.1f}"})").out == "{}\n");
}

TEST_CASE_FIXTURE(LocalesFolder, "the files of a language are merged, those of its subfolders too") {
  scratch.write("zh/a.json", R"({"test.one": "一", "test.both": "同"})");
  scratch.write("zh/lessons/b.json", R"({"A title.": "标题", "test.both": "同"})");
  scratch.write("zh/notes.txt", "no JSON");
  useLanguage(Language::Zh, scratch.path(""));
  CHECK(say("test.one", "one") == "一");
  CHECK(translated("A title.") == "标题");
  useLanguage(Language::En, scratch.path(""));
  CHECK(say("test.one", "one") == "one");
}

TEST_CASE_FIXTURE(LocalesFolder, "a fault in a file of translations is named with its place") {
  const std::string first = scratch.write("zh/a.json", R"({"test.one": "一"})");
  const std::string second = scratch.write("zh/b.json", "{\n \"test.one\": \"壹\"}");
  CHECK(refusal() == second + ":2:2: test.one: this has another translation in " + first);
  scratch.write("zh/b.json", R"({"test.two": 2})");
  CHECK(refusal() == second + ":1:14: test.two: expected a text in double quotes, found 2");
  scratch.write("zh/b.json", R"({"test.two": "二" "test.three": "三"})");
  CHECK(refusal().starts_with(second + ":1:18: "));
  std::filesystem::remove_all(scratch.path("zh"));
  CHECK(refusal().starts_with(scratch.path("zh") + ": cannot read the translations"));
}

TEST_CASE("the locale chooses the language as it does for gettext") {
  CHECK(languageUnder(nullptr, nullptr, nullptr, nullptr) == "en");
  CHECK(languageUnder(nullptr, nullptr, nullptr, "zh_CN.UTF-8") == "zh");
  CHECK(languageUnder(nullptr, "", "en_GB", "zh_CN.UTF-8") == "en");
  CHECK(languageUnder(nullptr, "zh-Hans", "en_GB", "en_US") == "zh");
  CHECK(languageUnder("fr:zh_TW:en", nullptr, nullptr, "en_US") == "zh");
  CHECK(languageUnder("zh", "C", nullptr, "zh_CN") == "en");
  CHECK(languageUnder(nullptr, nullptr, nullptr, "zha_CN") == "en");
}

TEST_CASE("an error of the loader is translated piece by piece, and the user's own text is not") {
  const std::string cause = R"(expected a whole number, 1 or more, found the text "a list")";
  CHECK(translatedCause(cause) == cause);
  useLanguage(Language::Zh, GMPSIM_SOURCE_DIR "/locales");
  CHECK(translatedCause(cause) == R"(这里应当是不小于 1 的整数，实际却是：文本 "a list")");
  CHECK(translatedCause(R"(unknown key "{}"; did you mean "go"?)") == R"(未知的键 "{}"；是不是想写 "go"？)");
  CHECK(translatedCause("no form has {this}") == "no form has {this}");
  useCatalogue(nullptr);
}

}  // namespace gmpsim::test
