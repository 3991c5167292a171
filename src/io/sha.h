// SHA-1 and SHA-256 (FIPS 180-4), which name and verify the Hub's files.
#pragma once

#include <string>

#include "base/team.h"

namespace gyre {

// The digest, in lower-case hexadecimal, of `prefix` followed by the file's bytes.
std::string sha1_of_file(const std::string& path, const std::string& prefix, Team& team);
std::string sha256_of_file(const std::string& path, const std::string& prefix, Team& team);

// What sha256_of_file() runs on a processor without SHA instructions.
std::string portable_sha256_of_file(const std::string& path, const std::string& prefix, Team& team);

}  // namespace gyre
