#pragma once

#include "ops/gather.h"
#include "ops/pattern.h"

namespace gyre {

// One layer's keys and values.
struct KeysValues {
  Tensor k, v;
};

// Puts each sequence's `past` ones, if there are any, before its `own`.
inline KeysValues after_past(Context& context, const Keys& keys, KeysValues own,
                             const KeysValues& past) {
  if (past.k) {
    own = {gather(context, own.k, keys.columns, past.k),
           gather(context, own.v, keys.columns, past.v)};
  }
  if (context.trace.keeps_keys) {
    context.trace.keys.push_back(own.k);
    context.trace.values.push_back(own.v);
  }
  return own;
}

inline KeysValues cached(const Past& past, size_t layer) {
  return past.keys.empty() ? KeysValues() : KeysValues{past.keys[layer], past.values[layer]};
}

}  // namespace gyre
