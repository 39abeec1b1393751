#include "report/error_text.hpp"

#include <fmt/args.h>

#include <optional>
#include <vector>

#include "report/error_forms.hpp"
#include "report/message.hpp"

namespace gmpsim {
namespace {

// What stands before, between and after the form's values.
std::vector<std::string> literalsOfForm(std::string_view form) {
  std::vector<std::string> literals(1);
  while (!form.empty()) {
    if (form.starts_with("{}")) {
      literals.emplace_back();
    } else {
      literals.back() += form.front();
    }
    form.remove_prefix(form.front() == '{' || form.front() == '}' ? 2 : 1);
  }
  return literals;
}

// The values that make the form into that text, if any do.
std::optional<std::vector<std::string_view>> valuesFitting(std::string_view form, std::string_view text) {
  const std::vector<std::string> literals = literalsOfForm(form);
  std::vector<std::string_view> values;
  if (!text.starts_with(literals.front())) return std::nullopt;
  text.remove_prefix(literals.front().size());
  if (literals.size() == 1) return text.empty() ? std::optional(values) : std::nullopt;
  if (!text.ends_with(literals.back())) return std::nullopt;
  text.remove_suffix(literals.back().size());
  for (std::size_t i = 1; i + 1 < literals.size(); ++i) {
    const std::size_t end = text.find(literals[i]);
    if (end == std::string_view::npos) return std::nullopt;
    values.push_back(text.substr(0, end));
    text.remove_prefix(end + literals[i].size());
  }
  values.push_back(text);
  return values;
}

// The user's own text may read like a form.
bool isOneQuotation(std::string_view text) {
  return text.starts_with('"') && text.find('"', 1) == text.size() - 1;
}

std::string translatedPiece(std::string_view text, int levelsLeft) {
  if (levelsLeft == 0 || isOneQuotation(text)) return std::string(text);
  for (const ErrorForm& form : kErrorForms) {
    const auto values = valuesFitting(form.english, text);
    if (!values) continue;
    fmt::dynamic_format_arg_store<fmt::format_context> pieces;
    for (const std::string_view value : *values) pieces.push_back(translatedPiece(value, levelsLeft - 1));
    return formatMessage(form.id, form.english, pieces);
  }
  return std::string(text);
}

}  // namespace

std::string translatedCause(std::string_view cause) {
  constexpr int kMostLevels = 5;  // of pieces within pieces; the loader makes three
  return translatedPiece(cause, kMostLevels);
}

}  // namespace gmpsim
