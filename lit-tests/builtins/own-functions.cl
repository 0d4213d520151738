// A user's function stays a function, whatever it is called.
// RUN: clang-22 -c -emit-llvm --target=spir64 -cl-std=CL2.0 -cl-no-stdinc -O0 %s -o %t.bc
// RUN: %translate %t.bc | FileCheck %s --implicit-check-not="OpExtInst %"
#define OVERLOAD __attribute__((overloadable))
typedef float float2 __attribute__((ext_vector_type(2)));
typedef float float4 __attribute__((ext_vector_type(4)));
enum Colour { RED };
struct Pair { float a, b; };

// CHECK-DAG: LinkageAttributes "_Z3cosf" Export
OVERLOAD float cos(float x) { return x; }
// CHECK-DAG: LinkageAttributes "sin" Import
float sin(float);
// CHECK-DAG: LinkageAttributes "_Z3miniii" Import
OVERLOAD int min(int, int, int);
// CHECK-DAG: LinkageAttributes "_Z4sqrti" Import
OVERLOAD int sqrt(int);
// CHECK-DAG: LinkageAttributes "_Z3abs6Colour" Import
OVERLOAD int abs(enum Colour);
// CHECK-DAG: LinkageAttributes "_Z5crossDv2_fS_" Import
OVERLOAD float2 cross(float2, float2);
// CHECK-DAG: LinkageAttributes "_Z6vload4mPU3AS14Pair" Import
OVERLOAD float4 vload4(unsigned long, global struct Pair *);

kernel void run(global float *f, global int *i, global float2 *v, global struct Pair *pairs) {
  *f = cos(sin(*f)) + vload4(0, pairs).x;
  *i = min(sqrt(*i), abs((enum Colour)*i), 3);
  *v = cross(v[0], v[1]);
}
