# C++ holds no Unicode data. Before it meets a text, it is told what stringi
# knows of the characters that are new to it.
learn_characters <- function(text) {
  while (length(codes <- cpp_missing_codes(text)) > 0) {
    cpp_learn_codes(unicode_facts(codes))
  }
}

# Hugging Face tokenizers takes its categories from Unicode 8 and its
# decompositions from Unicode 9, so later characters must have neither here.
# The code points named are those whose category has changed since.
character_classes <- c(
  control = r"([[[\p{Cc}\p{Cf}\p{Co}\uFFFD]&\p{Age=8.0}]-[\t\n\r]])",
  space = r"(\p{White_Space})",
  punctuation = r"([[\p{P}&\p{Age=8.0}][\$+<=>\^`|~][\u166D\U000111C9]])",
  ideograph = paste0(
    r"([\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\U00020000-\U0002A6DF)",
    r"(\U0002A700-\U0002B81F\U0002B920-\U0002CEAF\U0002F800-\U0002FA1F])"
  ),
  accent = paste0(
    r"([[[\p{Mn}&\p{Age=8.0}][\u1734\U0001171E]])",
    r"(-[\u1885\u1886\uA9BD\U000111C9]])"
  ),
  mark = r"([[[\p{M}&\p{Age=9.0}][\u1CF2\u1CF3]]-[\U000111C9]])",
  word_part = r"([\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}])",
  decomposable = r"([\p{NFD_Quick_Check=No}&\p{Age=9.0}])",
  has_compatible = r"([\p{NFKD_Quick_Check=No}&\p{Age=9.0}])",
  combining = r"([\P{ccc=0}&\p{Age=9.0}])",
  capital = r"(\p{Changes_When_Lowercased})"
)

grapheme_roles <- c(
  r"([\p{GCB=Control}\r\n])", r"(\p{GCB=Extend})", r"(\p{GCB=ZWJ})",
  r"(\p{GCB=SpacingMark})", r"(\p{GCB=Prepend})", r"(\p{Extended_Pictographic})"
)

# The columns that `CharFacts` in src/text/unicode.h describes.
unicode_facts <- function(codes) {
  chars <- intToUtf8(codes, multiple = TRUE)
  guarded <- guard_start(chars)
  is <- lapply(character_classes, stringi::stri_detect_charclass, str = guarded)
  only <- function(members, fact, otherwise) {
    replace(rep(otherwise, length(codes)), members, fact(chars[members]))
  }
  c(is, list(
    code = codes,
    combining_class = only(which(is$combining), combining_class, 0L),
    decomposed = only(which(is$decomposable), stringi::stri_trans_nfd, ""),
    compatible = only(which(is$has_compatible), stringi::stri_trans_nfkd, ""),
    grapheme = grapheme_role(guarded),
    lowercase = only(which(is$capital), lower_case, "")
  ))
}

# A place in `grapheme_roles`, or 0.
grapheme_role <- function(chars) {
  roles <- integer(length(chars))
  for (role in seq_along(grapheme_roles)) {
    members <- stringi::stri_detect_charclass(chars, grapheme_roles[[role]])
    roles[which(members)] <- role
  }
  roles
}

# In the user's locale, "I" might become a dotless i.
lower_case <- function(chars) {
  stringi::stri_trans_tolower(chars, locale = "en")
}

# stringi can test for a combining class, but not report one.
combining_class <- function(marks) {
  classes <- integer(length(marks))
  for (class in seq_len(254)) {
    if (all(classes > 0)) break
    pattern <- sprintf(r"(\p{ccc=%d})", class)
    classes[stringi::stri_detect_charclass(marks, pattern)] <- class
  }
  classes
}

# The code points `first` and `second` that NFC joins into `both`.
canonical_pairs <- function() {
  chars <- intToUtf8(c(0xC0:0xD7FF, 0x10000:0x11FFF), multiple = TRUE)
  composed <- r"([[\p{NFD_QC=No}&\p{Age=9.0}]-\p{Full_Composition_Exclusion}])"
  chars <- chars[stringi::stri_detect_charclass(chars, composed)]
  parts <- stringi::stri_trans_nfd(chars)
  lapply(list(
    first = stringi::stri_trans_nfc(stringi::stri_sub(parts, 1, -2)),
    second = stringi::stri_sub(parts, -1),
    both = chars
  ), function(x) utf8ToInt(paste(x, collapse = "")))
}
