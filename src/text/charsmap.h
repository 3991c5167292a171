// SentencePiece's table of replacements, applied as Hugging Face tokenizers applies it.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/stages.h"
#include "text/unicode.h"

namespace gyre::text {

class Charsmap : public Normalizer {
 public:
  // `units` is a double-array trie over UTF-8. Its values are places in `replacements`, where each
  // ends at a NUL.
  Charsmap(const Unicode& unicode, std::vector<std::uint32_t> units, std::string replacements);

  void normalize(Chars& text, Chars& spare) const override;
  bool can_cut_at_space() const override;

 private:
  using Replacement = std::optional<std::string_view>;

  Replacement shortest_prefix(Span key) const;
  std::uint32_t unit(std::uint32_t index) const;
  std::string_view replacement_at(std::uint32_t place) const;

  const Unicode& unicode_;
  std::vector<std::uint32_t> units_;
  std::string replacements_;
  std::bitset<128> stays_;  // the ASCII characters that have no replacement
};

}  // namespace gyre::text
