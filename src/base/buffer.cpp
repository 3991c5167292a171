#include "base/buffer.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace gyre {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20U;

std::size_t alignment_for(std::size_t bytes) { return bytes >= kHugePage ? kHugePage : kCacheLine; }

}  // namespace

std::size_t reserved_bytes(std::size_t count) {
  return count * sizeof(float) + alignment_for(count * sizeof(float));
}

float* aligned_floats(void* reserved, std::size_t count) {
  const std::size_t bytes = count * sizeof(float);
  std::size_t space = reserved_bytes(count);
  std::align(alignment_for(bytes), bytes, reserved, space);
#ifdef MADV_HUGEPAGE
  // Fewer page faults and address translations. Only advice: a refusal changes nothing else.
  if (bytes >= kHugePage) madvise(reserved, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return static_cast<float*>(reserved);
}

Buffer::Buffer(std::size_t count)
    : memory_(new char[reserved_bytes(count)]), data_(aligned_floats(memory_.get(), count)) {}

}  // namespace gyre
