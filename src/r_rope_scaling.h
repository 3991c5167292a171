#pragma once

#include <map>
#include <string>

#include "base/arma.h"
#include "blocks/rope_angles.h"

namespace gyre {

// `scaling` is NULL, or a list as check_rope_scaling() returns it.
inline RopeScaling as_rope_scaling(SEXP scaling) {
  using Type = RopeScaling::Type;
  if (Rf_isNull(scaling)) return {};
  const std::map<std::string, Type> types = {{"linear", Type::linear},
                                             {"dynamic", Type::dynamic},
                                             {"yarn", Type::yarn},
                                             {"llama3", Type::llama3}};
  const Rcpp::List fields(scaling);
  const auto read = [&](const char* name, auto& value) {
    if (fields.containsElementNamed(name)) {
      value = Rcpp::as<std::decay_t<decltype(value)>>(fields[name]);
    }
  };
  RopeScaling result;
  result.type = types.at(Rcpp::as<std::string>(fields["rope_type"]));
  read("factor", result.factor);
  read("original_max_position_embeddings", result.trained_length);
  read("attention_factor", result.attention_factor);
  read("beta_fast", result.beta_fast);
  read("beta_slow", result.beta_slow);
  read("truncate", result.truncate);
  read("low_freq_factor", result.low_freq_factor);
  read("high_freq_factor", result.high_freq_factor);
  return result;
}

}  // namespace gyre
