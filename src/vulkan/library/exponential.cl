// Exponentials. Each takes a whole power of two out, and leaves e^r for |r| <= ln(2) / 2.

// Beyond this, e^x is 0 or infinite.
#define EXP_LIMIT 110.0f

INLINE float within(float x, float limit) { return fmin(fmax(x, -limit), limit); }

// e^r - 1 - r.hi
INLINE float exp_rest(wide r) {
  float x = total(r);
  return mad(x * x, exp_polynomial(x), r.lo);
}

// e^r * 2^n
INLINE float scaled_exp(wide r, int n) { return scaled(1 + (r.hi + exp_rest(r)), n); }

// x - n * ln(2). The high part is exact.
INLINE wide less_doublings(wide x, float n) { return pair(mad(n, -LN2_1, x.hi), mad(n, -LN2_2, x.lo)); }

// e^x * 2^doublings. A NaN gives a number.
INLINE float wide_exp(wide x, int doublings) {
  x.hi = within(x.hi, EXP_LIMIT);
  float n = rint(x.hi * M_LOG2E_F);
  return scaled_exp(less_doublings(x, n), (int)n + doublings);
}

EXPORT float exp_f32(float x) { return is_nan(x) ? x : wide_exp(pair(x, 0), 0); }

EXPORT float exp2_f32(float x) {
  float bounded = within(x, EXP_LIMIT * M_LOG2E_F);
  float n = rint(bounded);
  return is_nan(x) ? x : scaled_exp(pair((bounded - n) * M_LN2_F, 0), n);
}

EXPORT float exp10_f32(float x) {
  float bounded = within(x, EXP_LIMIT * M_LOG10E_F);
  float n = rint(bounded * (M_LN10_F * M_LOG2E_F));
  wide r = pair(mad(n, -LOG10_2_1, bounded) * M_LN10_F, n * (-LOG10_2_2 * M_LN10_F));
  return is_nan(x) ? x : scaled_exp(r, n);
}

// Works on half of the result, since 2^128 is no float.
EXPORT float expm1_f32(float x) {
  float bounded = fmin(fmax(x, -20.0f), 89.0f);
  float n = rint(bounded * M_LOG2E_F);
  wide r = less_doublings(pair(bounded, 0), n);
  float power = POWER_OF_TWO((int)n - 1);
  float result = 2 * mad(power, exp_rest(r), mad(power, r.hi, power - 0.5f));
  return fabs(x) > 0x1p-25f ? result : x;
}
