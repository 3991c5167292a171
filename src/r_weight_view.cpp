#include "r_weight_view.h"

#include <climits>

#include "base/buffer.h"
// After Rcpp, which decides how R's headers are read.
#include <R_ext/Altrep.h>

// R may leave any call here by longjmp, so no object with a destructor lives across an allocation.

namespace gyre {
namespace {

constexpr int kSerialVersion = 1;
constexpr int kMaxRank = 3;

R_altrep_class_t view_class;

// A view's first datum is a list of these. Its second is the doubles, once R has asked for them.
enum Field { kOwner, kOffset, kKind, kShape, kFields };

SEXP field(SEXP view, Field which) { return VECTOR_ELT(R_altrep_data1(view), which); }

bool is_view(SEXP x) { return ALTREP(x) && R_altrep_inherits(x, view_class); }

Layout as_layout(SEXP kind, SEXP shape) {
  return {Shape(INTEGER(shape), INTEGER(shape) + Rf_xlength(shape)),
          static_cast<Layout::Kind>(INTEGER(kind)[0])};
}

Layout layout_of(SEXP view) { return as_layout(field(view, kKind), field(view, kShape)); }

float* floats_of(SEXP view) {
  const auto offset = static_cast<size_t>(REAL(field(view, kOffset))[0]);
  return reinterpret_cast<float*>(RAW(field(view, kOwner)) + offset);
}

SEXP make_view(SEXP owner, const float* stored, SEXP kind, SEXP shape) {
  const auto offset = reinterpret_cast<const Rbyte*>(stored) - RAW(owner);
  SEXP fields = PROTECT(Rf_allocVector(VECSXP, kFields));
  SET_VECTOR_ELT(fields, kOwner, owner);
  SET_VECTOR_ELT(fields, kOffset, Rf_ScalarReal(static_cast<double>(offset)));
  SET_VECTOR_ELT(fields, kKind, kind);
  SET_VECTOR_ELT(fields, kShape, shape);
  SEXP view = R_new_altrep(view_class, fields, R_NilValue);
  MARK_NOT_MUTABLE(view);  // R then copies before any change, and the floats stay the truth
  UNPROTECT(1);
  return view;
}

R_xlen_t view_length(SEXP view) { return static_cast<R_xlen_t>(layout_of(view).size()); }

R_xlen_t view_region(SEXP view, R_xlen_t start, R_xlen_t count, double* values) {
  const Layout layout = layout_of(view);
  const Shape reversed(layout.shape.rbegin(), layout.shape.rend());
  const float* stored = floats_of(view);
  count = std::min(count, static_cast<R_xlen_t>(layout.size()) - start);
  for (R_xlen_t i = 0; i < count; ++i) {
    values[i] = stored[layout.stored_index(column_major_index(reversed, start + i))];
  }
  return count;
}

double view_element(SEXP view, R_xlen_t index) {
  double value = 0;
  view_region(view, index, 1, &value);
  return value;
}

SEXP view_duplicate(SEXP view, Rboolean /*deep*/) {
  SEXP copy = Rf_allocVector(REALSXP, view_length(view));
  view_region(view, 0, Rf_xlength(copy), REAL(copy));
  return copy;
}

void* view_pointer(SEXP view, Rboolean /*writable*/) {
  if (Rf_isNull(R_altrep_data2(view))) R_set_altrep_data2(view, view_duplicate(view, FALSE));
  return REAL(R_altrep_data2(view));
}

// list(version, kind, shape, plain floats)
SEXP view_state(SEXP view) {
  SEXP state = PROTECT(Rf_allocVector(VECSXP, 4));
  SET_VECTOR_ELT(state, 0, Rf_ScalarInteger(kSerialVersion));
  SET_VECTOR_ELT(state, 1, field(view, kKind));
  SET_VECTOR_ELT(state, 2, field(view, kShape));
  SET_VECTOR_ELT(state, 3, plain_bytes(view));
  UNPROTECT(1);
  return state;
}

bool has_integers(SEXP x, R_xlen_t most, int low, int high) {
  return TYPEOF(x) == INTSXP && Rf_xlength(x) >= 1 && Rf_xlength(x) <= most &&
         std::all_of(INTEGER(x), INTEGER(x) + Rf_xlength(x),
                     [&](int value) { return value >= low && value <= high; });
}

bool is_sound(SEXP state) {
  if (TYPEOF(state) != VECSXP || Rf_xlength(state) != 4) return false;
  SEXP shape = VECTOR_ELT(state, 2), bytes = VECTOR_ELT(state, 3);
  if (!has_integers(VECTOR_ELT(state, 0), 1, kSerialVersion, kSerialVersion) ||
      !has_integers(VECTOR_ELT(state, 1), 1, 0, static_cast<int>(Layout::Kind::input_rows)) ||
      !has_integers(shape, kMaxRank, 1, INT_MAX) || TYPEOF(bytes) != RAWSXP) {
    return false;
  }
  return static_cast<double>(Rf_xlength(bytes)) ==
         std::accumulate(INTEGER(shape), INTEGER(shape) + Rf_xlength(shape), double{sizeof(float)},
                         std::multiplies<>());
}

SEXP view_from_state(SEXP /*view_class*/, SEXP state) {
  if (!is_sound(state)) Rf_error("A saved gyre weight is damaged, or comes from a newer gyre.");
  SEXP kind = VECTOR_ELT(state, 1), shape = VECTOR_ELT(state, 2);
  const size_t count = as_layout(kind, shape).stored_size();
  SEXP owner = PROTECT(Rf_allocVector(RAWSXP, static_cast<R_xlen_t>(reserved_bytes(count))));
  float* stored = aligned_floats(RAW(owner), count);
  {
    const Layout layout = as_layout(kind, shape);
    const auto* plain = reinterpret_cast<const float*>(RAW(VECTOR_ELT(state, 3)));
    layout.clear_padding(stored);
    layout.visit_rows(0, layout.rows(), [&](size_t flat, size_t at) { stored[at] = plain[flat]; });
  }
  SEXP view = make_view(owner, stored, kind, shape);
  UNPROTECT(1);
  return view;
}

}  // namespace

SEXP new_weight_view(SEXP owner, const float* stored, const Layout& layout) {
  SEXP kind = PROTECT(Rf_ScalarInteger(static_cast<int>(layout.kind)));
  SEXP shape = PROTECT(Rf_allocVector(INTSXP, static_cast<R_xlen_t>(layout.shape.size())));
  std::copy(layout.shape.begin(), layout.shape.end(), INTEGER(shape));
  SEXP view = PROTECT(make_view(owner, stored, kind, shape));
  if (layout.shape.size() > 1) Rf_setAttrib(view, R_DimSymbol, shape);
  UNPROTECT(3);
  return view;
}

const float* viewed_floats(SEXP x, const Layout& layout) {
  return is_view(x) && layout_of(x) == layout ? floats_of(x) : nullptr;
}

SEXP renewed_view(SEXP view) {
  if (!is_view(view)) return view;
  SEXP shape = field(view, kShape);
  SEXP renewed =
      PROTECT(make_view(field(view, kOwner), floats_of(view), field(view, kKind), shape));
  if (Rf_xlength(shape) > 1) Rf_setAttrib(renewed, R_DimSymbol, shape);
  UNPROTECT(1);
  return renewed;
}

SEXP plain_bytes(SEXP view) {
  if (!is_view(view)) Rf_error("Only packed weights can be written.");
  SEXP bytes = Rf_allocVector(RAWSXP, view_length(view) * R_xlen_t{sizeof(float)});
  auto* plain = reinterpret_cast<float*>(RAW(bytes));
  const Layout layout = layout_of(view);
  const float* stored = floats_of(view);
  layout.visit_rows(0, layout.rows(), [&](size_t flat, size_t at) { plain[flat] = stored[at]; });
  return bytes;
}

}  // namespace gyre

// [[Rcpp::init]]
void register_weight_view(DllInfo* dll) {
  using namespace gyre;
  view_class = R_make_altreal_class("gyre_weight", "gyre", dll);
  R_set_altrep_Length_method(view_class, view_length);
  R_set_altrep_Duplicate_method(view_class, view_duplicate);
  R_set_altrep_Serialized_state_method(view_class, view_state);
  R_set_altrep_Unserialize_method(view_class, view_from_state);
  R_set_altvec_Dataptr_method(view_class, view_pointer);
  R_set_altreal_Elt_method(view_class, view_element);
  R_set_altreal_Get_region_method(view_class, view_region);
}
