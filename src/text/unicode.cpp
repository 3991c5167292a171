#include "text/unicode.h"

#include <utility>

namespace gyre::text {

void Unicode::want(char32_t code) {
  const std::size_t number = code / kPageSize;
  if (is_wanted_[number]) return;
  wanted_.push_back(static_cast<int>(number));
  is_wanted_[number] = true;
}

void Unicode::want(std::string_view utf8) {
  want(U' ');  // which normalisers put in
  for_each_code(utf8, [this](char32_t code) { want(code); });
}

std::vector<int> Unicode::missing_pages() const {
  std::vector<int> missing;
  for (const int number : wanted_) {
    if (!pages_[number]) missing.push_back(number);
  }
  return missing;
}

void Unicode::learn(int number, std::unique_ptr<Page> page) {
  if (pages_.at(number)) return;
  for (const CharFacts& facts : *page) {
    for (const char32_t code : facts.decomposed) want(code);
    for (const char32_t code : facts.compatible) want(code);
    for (const char32_t code : facts.lowercase) want(code);
  }
  pages_[number] = std::move(page);
}

}  // namespace gyre::text
