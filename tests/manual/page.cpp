#include "tests/manual/page.hpp"

#include <regex>
#include <sstream>

#include "tests/support/checkout.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::test {
namespace {

std::vector<Mention> matchesIn(const std::string& line, std::size_t index, const std::regex& pattern) {
  std::vector<Mention> found;
  for (std::sregex_iterator match(line.begin(), line.end(), pattern), end; match != end; ++match)
    found.push_back({index, match->str(1)});
  return found;
}

std::string anchorOf(const std::string& heading) {
  std::string anchor;
  for (const unsigned char c : heading.substr(heading.find(' ') + 1)) {
    const bool kept = std::isalnum(c) != 0 || c == '-' || c == '_' || c >= 0x80;
    if (kept) anchor += static_cast<char>(std::tolower(c));
    if (c == ' ') anchor += '-';
  }
  return anchor;
}

void readProse(Page& page, std::size_t index) {
  static const std::regex kCodeSpan("`([^`]+)`"), kLink(R"(\]\(([^) ]+)[^)]*\))"), kHeading("#+ .*");
  const std::string& line = page.lines[index];
  for (const Mention& span : matchesIn(line, index, kCodeSpan)) page.codeSpans.push_back(span);
  for (const Mention& link : matchesIn(std::regex_replace(line, kCodeSpan, ""), index, kLink))
    page.links.push_back(link);
  if (!std::regex_match(line, kHeading)) return;
  std::string anchor = anchorOf(line);
  for (int repeat = 1; std::count(page.anchors.begin(), page.anchors.end(), anchor) > 0; ++repeat)
    anchor = anchorOf(line) + '-' + std::to_string(repeat);
  page.anchors.push_back(anchor);
}

}  // namespace

Lines linesOf(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string textOf(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

Page::Page(std::string pathInCheckout, const std::string& text)
    : path(std::move(pathInCheckout)), lines(linesOf(text)) {
  static const std::regex kFence(" *```(.*)"), kDirective(" *<!-- test: (.*) -->");
  bool inBlock = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::smatch fence, comment;
    if (std::regex_match(lines[i], fence, kFence)) {
      inBlock = !inBlock;
      if (!inBlock) continue;
      const bool directed = i > 0 && std::regex_match(lines[i - 1], comment, kDirective);
      blocks.push_back({fence.str(1), directed ? comment.str(1) : "", i + 1});
    } else if (inBlock) {
      blocks.back().lines.push_back(lines[i]);
    } else {
      readProse(*this, i);
    }
  }
  if (inBlock) throw Error(place(blocks.back().first - 1) + ": this block is never closed");
}

std::string Page::place(std::size_t line) const { return path + ':' + std::to_string(line + 1); }

Page readPage(const std::string& pathInCheckout) {
  return {pathInCheckout, contentOf(GMPSIM_SOURCE_DIR "/" + pathInCheckout)};
}

std::vector<Page> manualPages() {
  std::vector<Page> pages{readPage("README.md"), readPage("README.zh.md")};
  for (const std::string& path : checkoutFiles("docs", ".md"))
    pages.push_back(readPage(path.substr(sizeof(GMPSIM_SOURCE_DIR))));
  return pages;
}

}  // namespace gmpsim::test
