// The maths that Vulkan lacks. scripts/support/compile-maths-library makes library.bc of it.
//
// `NAME_f32` is OpenCL's function NAME for a scalar float, and `NAME_f64` for a double. `NAME_f16` takes and gives
// floats that hold halves. Where OpenCL has a second result behind a pointer, both come back in a vector.
//
// Conditions are joined by `&` and `|`, and most special cases are selects, so that work-items do not diverge.
//
// docs/vulkan-maths.md says what this code may count on. Of OpenCL's float builtins it calls only those that become
// plain instructions, and it divides only by `native_divide`.

#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline, overloadable))
#define SHARED static __attribute__((noinline, overloadable))
#define EXPORT __attribute__((noinline))

#include "numbers.h"

#define TYPE_WIDTH 32
#include "format.cl"
#include "wide.cl"
#include "roots.cl"
#include "rounded.cl"
#include "exact.cl"
#include "fma.cl"
#include "geometric.cl"

#include "exponential.cl"
#include "logarithm.cl"
#include "power.cl"
#include "trigonometric.cl"
#include "inverse_trigonometric.cl"
#include "hyperbolic.cl"
#include "error_function.cl"
#include "gamma.cl"
#include "relaxed.cl"
#include "half.cl"

#undef TYPE_WIDTH
#define TYPE_WIDTH 64
#include "format.cl"
#include "rounded.cl"
#include "exact.cl"
#include "fma.cl"
#include "geometric.cl"
