// Hyperbolic functions and their inverses: polynomials near zero, where the usual formulas cancel.

// e^|x| / 2 and e^-|x| / 2. The second stops shrinking once it no longer counts, to keep its divisor in range.
INLINE float2 half_exponentials(float x) {
  float rising = wide_exp(pair(fabs(x), 0), -1);
  return (float2)(rising, native_divide(0.25f, fmin(rising, 0x1p60f)));
}

// |x| + |x|^3 * polynomial
INLINE float odd_series(float x, float polynomial) { return mad(fabs(x) * (x * x), polynomial, fabs(x)); }

EXPORT float sinh_f32(float x) {
  float2 halves = half_exponentials(x);
  return times_sign(fabs(x) >= 1 ? halves.x - halves.y : odd_series(x, sinh_polynomial(x * x)), x);
}

EXPORT float cosh_f32(float x) {
  float2 halves = half_exponentials(x);
  return fabs(x) >= 0x1p-8f ? halves.x + halves.y : mad(x * x, 0.5f, 1);
}

EXPORT float tanh_f32(float x) {
  float far = 1 - native_divide(2.0f, wide_exp(pair(2 * fmin(fabs(x), 10.0f), 0), 0) + 1);
  return times_sign(fabs(x) >= 0.625f ? far : odd_series(x, tanh_polynomial(x * x)), x);
}

// log(x + sqrt(radicand)), where the radicand is x^2 + 1 or x^2 - 1. For a large x that is log(2 x).
INLINE float log_with_root(float x, float radicand) {
  wide root = wide_root(radicand);
  bool is_large = x > 0x1p12f;
  return log1p_f32(is_large ? x - 1 : (x - 1 + root.lo) + root.hi) + (is_large ? M_LN2_F : 0);
}

EXPORT float asinh_f32(float x) {
  float far = log_with_root(fabs(x), mad(x, x, 1));
  return times_sign(fabs(x) > 0.5f ? far : odd_series(x, asinh_polynomial(x * x)), x);
}

EXPORT float acosh_f32(float x) {
  float excess = x - 1;
  return x >= 1 ? log_with_root(x, mad(excess, excess, 2 * excess)) : NAN;
}

EXPORT float atanh_f32(float x) {
  float far = 0.5f * log1p_f32(native_divide(2 * fabs(x), 1 - fabs(x)));
  float inside = fabs(x) > 0.5f ? far : odd_series(x, atanh_polynomial(x * x));
  return times_sign(fabs(x) < 1 ? inside : fabs(x) == 1 ? INFINITY : NAN, x);
}
