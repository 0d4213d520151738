// TBAA calls a vector `char`, so only the accesses give a struct of nothing but vectors its members.
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// CHECK: %struct_Box = OpTypeStruct %v4float %v4float{{$}}
// CHECK: %struct_Ball = OpTypeStruct %v4float %struct_Box{{$}}
// CHECK: %struct_Scene = OpTypeStruct %uint %struct_Box %struct_Ball %float{{$}}

struct Box { float4 lo, hi; };
struct Ball { float4 centre; struct Box bounds; };
struct Scene { int id; struct Box box; struct Ball ball; float scale; };

kernel void measure(global struct Scene *scene, global float4 *out) {
  float4 sizes = scene->box.hi - scene->box.lo + scene->ball.bounds.hi - scene->ball.bounds.lo;
  out[scene->id] = (sizes + scene->ball.centre) * scene->scale;
}
