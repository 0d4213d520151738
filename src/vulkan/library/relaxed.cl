// Fast-math forms of the functions that OpenCL defines on more arguments than GLSL does.

EXPORT float relaxed_pow_f32(float x, float y) {
  return y == 0 ? 1 : negated_if(has_sign(x) & is_odd(y), native_powr(fabs(x), y));
}

EXPORT float relaxed_pown_f32(float x, int n) {
  return n == 0 ? 1 : negated_if(has_sign(x) & n, native_powr(fabs(x), (float)n));
}
