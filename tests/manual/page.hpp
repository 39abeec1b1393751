// A page of the manual, as far as its test needs to understand Markdown.
#pragma once

#include <string>
#include <vector>

namespace gmpsim::test {

using Lines = std::vector<std::string>;

Lines linesOf(const std::string& text);
std::string textOf(const Lines& lines);

struct Block {
  std::string language;
  std::string directive;  // from a comment `<!-- test: DIRECTIVE -->` on the line before
  std::size_t first = 0;  // the index in the page of the first of `lines`
  Lines lines;
};

// Something that a page's prose holds, with the index of its line.
struct Mention {
  std::size_t line = 0;
  std::string text;
};

struct Page {
  Page(std::string pathInCheckout, const std::string& text);

  // "docs/gui.md:12", for the line of that index.
  [[nodiscard]] std::string place(std::size_t line) const;

  std::string path;
  Lines lines;
  std::vector<Block> blocks;
  std::vector<Mention> links;
  std::vector<Mention> codeSpans;
  std::vector<std::string> anchors;  // of its headings, as GitHub makes them
};

Page readPage(const std::string& pathInCheckout);
// The READMEs and all of docs/.
std::vector<Page> manualPages();

}  // namespace gmpsim::test
