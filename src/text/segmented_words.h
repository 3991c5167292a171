// The words of a word-level Chinese RoFormer. A segmenter proposes them, and one that the
// vocabulary lacks has its ideographs set apart.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "text/stages.h"
#include "text/unicode.h"

namespace gyre::text {

class SegmentedWords : public PreTokenizer {
 public:
  // The length of each word of a text. Together they cover all but its spaces.
  using Segment = std::function<std::vector<int>(Span text)>;

  SegmentedWords(const Unicode& unicode, const SubwordModel& vocabulary, Segment segment)
      : unicode_(unicode), vocabulary_(vocabulary), segment_(std::move(segment)) {}

  void split(Span text, Chars& spare, const VisitWord& visit) const override;

 private:
  std::vector<Span> propose(Span text) const;
  void part_ideographs(Span word, const VisitWord& visit) const;

  const Unicode& unicode_;
  const SubwordModel& vocabulary_;
  Segment segment_;
};

}  // namespace gyre::text
