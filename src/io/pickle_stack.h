// The working memory of a pickle's instructions: a stack, marks on it, and a memo.
#pragma once

#include <map>
#include <vector>

#include "io/pickle.h"

namespace gyre {

[[noreturn]] inline void senseless_pickle() { fail<FileError>("Its pickle makes no sense."); }

class PickleStack {
 public:
  using Values = std::vector<const PickleValue*>;

  void push(PickleValue* value) { stack_.push_back(value); }

  PickleValue* top() const {
    if (height() == 0) senseless_pickle();
    return stack_.back();
  }

  Values pop(std::size_t count) {
    if (count > height()) senseless_pickle();
    Values values(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return values;
  }

  void mark() {
    if (marks_.size() == kMaxMarks) fail<FileError>("Its pickle is nested over 100 deep.");
    marks_.push_back(stack_.size());
  }

  Values pop_to_mark() {
    if (marks_.empty()) senseless_pickle();
    Values values = pop(height());
    marks_.pop_back();
    return values;
  }

  void remember(std::uint64_t key) { memo_[key] = top(); }

  void recall(std::uint64_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) senseless_pickle();
    push(found->second);
  }

 private:
  static constexpr std::size_t kMaxMarks = 100;

  // What lies under the last mark is out of reach.
  std::size_t height() const { return stack_.size() - (marks_.empty() ? 0 : marks_.back()); }

  std::vector<PickleValue*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, PickleValue*> memo_;  // a tree: the file chooses the keys
};

}  // namespace gyre
