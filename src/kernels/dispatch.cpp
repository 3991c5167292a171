#include <cstdlib>
#include <string>

#include "base/error.h"
#include "kernels/isa.h"

namespace gyre::kernels {

std::vector<const Kernels*> available() {
  std::vector<const Kernels*> sets;
#ifdef GYRE_WIDE_X86
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  if (avx2 && avx512) sets.push_back(&kAvx512);
  if (avx2) sets.push_back(&kAvx2);
#endif
  sets.push_back(&kBaseline);
  return sets;
}

const Kernels& chosen() {
  const char* setting = std::getenv("GYRE_ISA");
  const std::string wanted = setting ? setting : "";
  std::string names;
  for (const Kernels* set : available()) {
    if (wanted.empty() || wanted == set->name) return *set;
    names += (names.empty() ? "" : ", ") + std::string(set->name);
  }
  fail<InputError>("The environment variable GYRE_ISA is \"", wanted, "\", but this CPU runs only ",
                   names, ". Unset it to use the fastest.");
}

}  // namespace gyre::kernels
