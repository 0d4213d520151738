// Compute-bound kernels for scripts/benchmarks/kernels. Each leans on hints that a translator could lose.
// `in` holds SIDE * SIDE floats in [0, 1), and `out` has room for as many.

#define SIDE 512

// Alignment, and `nsw` on the indices, which lets them be widened.
kernel void matrix_multiply(global float *out, global const float *in) {
  int column = get_global_id(0) % SIDE, row = get_global_id(0) / SIDE;
  float sum = 0;
  for (int k = 0; k < SIDE; k++)
    sum += in[row * SIDE + k] * in[k * SIDE + column];
  out[row * SIDE + column] = sum;
}

// Vectors, math builtins and contraction.
kernel void n_body(global float4 *out, global const float4 *bodies) {
  float3 position = bodies[get_global_id(0)].xyz, force = 0;
  for (int other = 0; other < 4096; other++) {
    float3 offset = bodies[other].xyz - position;
    float inverse = rsqrt(dot(offset, offset) + 0.01f);
    force += offset * (bodies[other].w * inverse * inverse * inverse);
  }
  out[get_global_id(0)] = (float4)(force, 0);
}

// Rotations, which clang turns into `llvm.fshl`, and a constant table.
constant uint round_keys[8] = {0x9E3779B9, 0x7F4A7C15, 0xF39CC060, 0x5CEDC834, 3, 5, 7, 11};

kernel void hash(global uint *out, global const uint *in) {
  uint a = in[get_global_id(0)], b = get_global_id(0);
  for (uint round = 0; round < 512; round++) {
    a += b ^ round_keys[round % 8];
    b = (b << 13 | b >> 19) ^ a;
    a = rotate(a, b) + max(a, b);
  }
  out[get_global_id(0)] = a ^ b;
}

// Work-group memory, barriers and a required work-group size.
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void stencil(global float *out, global const float *in) {
  local float cells[2][66];
  int at = get_local_id(0) + 1;
  cells[0][at] = in[get_global_id(0)];
  if (at <= 2)
    cells[at - 1][0] = cells[at - 1][65] = 0;
  for (int step = 0; step < 128; step++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    local float *old = cells[step & 1];
    cells[~step & 1][at] = 0.25f * (old[at - 1] + old[at + 1]) + 0.5f * old[at];
  }
  out[get_global_id(0)] = cells[0][at];
}

// Recursive structs in private memory, and lifetimes.
struct node {
  struct node *next[2];
  uint value;
};

kernel void pointer_walk(global uint *out, global const uint *in) {
  struct node nodes[32], *at = nodes;
  for (int i = 0; i < 32; i++) {
    uint bits = in[get_global_id(0) + i];
    nodes[i] = (struct node){{&nodes[bits >> 8 & 31], &nodes[(i + 1) % 32]}, bits};
  }
  uint sum = 0;
  for (int step = 0; step < 1024; step++, at = at->next[sum >> 9 & 1])
    sum = sum * 3 + at->value;
  out[get_global_id(0)] = sum;
}

// clang leaves loops for SPIR rolled when it does not know their length, so the driver acts on these hints.
kernel void unroll_hints(global float *out, global const float *in) {
  float x = in[get_global_id(0)], sum = 0;
  int length = 128 + (int)in[0];
  __attribute__((opencl_unroll_hint(8))) for (int i = 0; i < length; i++) sum = sum * x + in[i];
  __attribute__((opencl_unroll_hint)) for (int i = 0; i < length; i++) sum = fmax(sum * x, in[i]);
  __attribute__((opencl_unroll_hint(1))) for (int i = 0; i < length; i++) sum -= x * in[i];
  out[get_global_id(0)] = sum;
}

// Only `restrict` shows that the loop may be vectorized without a check.
__attribute__((noinline)) void accumulate(global float *restrict sums, global const float *restrict terms, int count) {
  for (int i = 0; i < count; i++)
    sums[i] += terms[i] * terms[count];
}

kernel void restricted(global float *restrict out, global const float *restrict in) {
  for (int pass = 0; pass < 256; pass++)
    accumulate(out + get_global_id(0) * SIDE, in + pass, SIDE - (int)in[0]);
}

// A call of a pure function may leave the loop.
__attribute__((noinline, const)) float slow(float x) { return exp(sin(x)) + log1p(x); }

kernel void pure_calls(global float *out, global const float *in) {
  float sum = 0;
  for (int i = 0; i < 32; i++)
    sum += slow(in[get_global_id(0)] + i) * in[i];
  out[get_global_id(0)] = sum;
}

// Copies and clears of structs, which become `llvm.memcpy` and `llvm.memset`.
struct block {
  uint words[32];
};

kernel void block_copies(global uint *out, global const struct block *in) {
  uint sum = get_global_id(0);
  for (int i = 0; i < 64; i++) {
    struct block copy = in[sum % 1024], counts = {0};
    copy.words[sum % 32] = i;
    counts.words[copy.words[i % 32] % 32]++;
    sum += copy.words[sum >> 5 & 31] + counts.words[sum % 32];
  }
  out[get_global_id(0)] = sum;
}

// A divergent loop.
kernel void mandelbrot(global int *out, global const float *in) {
  float2 c = (float2)(get_global_id(0) % SIDE, get_global_id(0) / SIDE) * (2.5f / SIDE) - (float2)(2, 1.25f), z = 0;
  int steps = 0;
  for (; steps < 256 && dot(z, z) < 4; steps++)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  out[get_global_id(0)] = steps;
}
