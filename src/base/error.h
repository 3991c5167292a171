// The core's errors. R turns each type into a subclass of `gyre_error`.
#pragma once

#include <sstream>
#include <stdexcept>

namespace gyre {

struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct ModelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct UnsupportedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct MemoryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws an `Error` whose message is `parts`, end to end.
template <class Error, class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Error(message.str());
}

[[noreturn]] inline void fail_on_overflow() {
  fail<ModelError>("The model's values overflow single precision. Its weights are too large.");
}

}  // namespace gyre
