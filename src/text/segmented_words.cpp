#include "text/segmented_words.h"

#include <algorithm>

#include "base/error.h"

namespace gyre::text {

namespace {

bool is_letter_or_digit(char32_t code) {
  const char32_t lower = code | 0x20U;
  return (code >= U'0' && code <= U'9') || (lower >= U'a' && lower <= U'z');
}

}  // namespace

void SegmentedWords::split(Span text, Chars& /*spare*/, const VisitWord& visit) const {
  for (const Span word : propose(text)) {
    if (vocabulary_.find(word) >= 0) {
      visit(word);
    } else {
      part_ideographs(word, visit);
    }
  }
}

// jieba joins lone ASCII letters and digits that touch. Not all of its ports do, so it is done
// here.
std::vector<Span> SegmentedWords::propose(Span text) const {
  std::vector<Span> words;
  const Char* end = text.begin();
  bool after_lone = false;
  for (const int length : segment_(text)) {
    const Char* begin = std::find_if(end, text.end(), [](Char next) { return next.code != U' '; });
    if (length < 1 || length > text.end() - begin)
      fail<InputError>("The words do not fit the text.");
    const bool lone = length == 1 && is_letter_or_digit(begin->code);
    if (lone && after_lone && begin == end) {
      words.back() = {words.back().begin(), begin + 1};
    } else {
      words.emplace_back(begin, begin + length);
    }
    end = begin + length;
    after_lone = lone;
  }
  return words;
}

void SegmentedWords::part_ideographs(Span word, const VisitWord& visit) const {
  const auto is_ideograph = [&](Char next) { return unicode_[next.code].ideograph; };
  for (const Char* begin = word.begin(); begin != word.end();) {
    const Char* end = std::max(begin + 1, std::find_if(begin, word.end(), is_ideograph));
    visit({begin, end});
    begin = end;
  }
}

}  // namespace gyre::text
