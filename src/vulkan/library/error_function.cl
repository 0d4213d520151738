// The error function and its complement.

// For |x| <= 1.
INLINE float small_erf(float x) { return x * (1 + erf_polynomial(x * x)); }

// For x >= 1/2. From 10.2 on, the result is zero.
SHARED float large_erfc(float x) {
  x = fmin(x, 10.2f);
  float u = total(wide_quotient(1, exact_sum(x, 2)));
  return u * erfc_polynomial(u - 0.25f) * wide_exp(exact_product(-x, x), 0);
}

EXPORT float erf_f32(float x) { return fabs(x) > 1 ? times_sign(1 - large_erfc(fabs(x)), x) : small_erf(x); }

EXPORT float erfc_f32(float x) {
  if (!(fabs(x) > 0.5f))
    return 1 - small_erf(x);
  float result = large_erfc(fabs(x));
  return has_sign(x) ? 2 - result : result;
}
