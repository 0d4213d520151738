// Calls that permute their arguments would need a copy for each order. The copies end with their budget.

// RUN: clang-22 %opencl -O0 %s -o %t.bc
// RUN: %vulkan %t.bc | grep -c OpFunctionEnd | FileCheck %s
// CHECK: {{^[0-9][0-9][0-9]$}}

#define PARAMETERS int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h
#define LEVEL(name, next)          \
  static void name(PARAMETERS) {   \
    next(b, a, c, d, e, f, g, h);  \
    next(b, c, d, e, f, g, h, a);  \
    next(h, g, a, b, c, d, e, f);  \
  }
#define LEVELS(name, next) LEVEL(name##2, next) LEVEL(name##1, name##2) LEVEL(name, name##1)

static void last(PARAMETERS) { *a += *h; }
LEVELS(fourth, last)
LEVELS(third, fourth)
LEVELS(second, third)
LEVELS(first, second)

kernel void run(global int *out, local int *left, local int *right) {
  int a[20], b[21], c[22], d[23], e[24];
  first(a, b, c, d, e, out, left, right);
}
