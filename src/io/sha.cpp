#include "io/sha.h"

#include <fstream>

#include "base/error.h"
#include "io/sha_rounds.h"
#include "io/sha_x86.h"

namespace gyre {
namespace {

constexpr std::size_t kBlockBytes = 64;
constexpr std::size_t kReadBytes = std::size_t{1} << 16;  // stays in cache while it is hashed

// Leaves in `pending` the bytes that do not fill a block.
template <class State, class AbsorbBlock>
void absorb(State& state, std::string& pending, AbsorbBlock absorb_block) {
  std::size_t done = 0;
  for (; done + kBlockBytes <= pending.size(); done += kBlockBytes) {
    absorb_block(state, &pending[done]);
  }
  pending.erase(0, done);
}

// A one bit, zeros, and the message's length in bits, ending at a block's end.
std::string padding(std::uint64_t length) {
  std::string bytes(round_up(length % kBlockBytes + 9, kBlockBytes) - length % kBlockBytes, '\0');
  bytes.front() = '\x80';
  for (std::size_t i = 0; i < 8; ++i) {
    bytes[bytes.size() - 1 - i] = static_cast<char>(length * 8 >> 8 * i);
  }
  return bytes;
}

template <class State>
std::string hexadecimal(const State& state) {
  std::string digits;
  for (const sha::Word word : state) {
    for (int shift = 28; shift >= 0; shift -= 4) digits += "0123456789abcdef"[word >> shift & 15];
  }
  return digits;
}

template <class Sha>
std::string digest(const std::string& path, std::string pending, Team& team,
                   void (*absorb_block)(typename Sha::State&,
                                        const char*) = sha::absorb_block<Sha>) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(kReadBytes, '\0');
  std::uint64_t length = pending.size();
  auto state = Sha::kStart;
  while (file.read(piece.data(), kReadBytes).gcount() > 0) {
    length += file.gcount();
    absorb(state, pending.append(piece, 0, file.gcount()), absorb_block);
    team.poll();
  }
  if (!file.eof() || file.bad()) fail<FileError>("Cannot read '", path, "'.");
  absorb(state, pending.append(padding(length)), absorb_block);
  return hexadecimal(state);
}

}  // namespace

std::string sha1_of_file(const std::string& path, const std::string& prefix, Team& team) {
  return digest<sha::Sha1>(path, prefix, team);
}

std::string sha256_of_file(const std::string& path, const std::string& prefix, Team& team) {
#ifdef __x86_64__
  if (sha::has_x86_instructions()) return digest<sha::Sha256>(path, prefix, team, sha::absorb_x86);
#endif
  return portable_sha256_of_file(path, prefix, team);
}

std::string portable_sha256_of_file(const std::string& path, const std::string& prefix,
                                    Team& team) {
  return digest<sha::Sha256>(path, prefix, team);
}

}  // namespace gyre
