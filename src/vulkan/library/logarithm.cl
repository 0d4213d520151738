// Logarithms. Each writes its argument as 2^n * (1 + f), where 1 + f is between the roots of 1/2 and 2.

typedef struct {
  float n, f;
} Factors;

INLINE Factors factors(float x) {
  // As an integer, a subnormal number is its value times 2^149.
  bool is_subnormal = bits(x) < LEADING_BIT;
  int normal = is_subnormal ? bits((float)bits(x)) : bits(x);
  int n = (normal - (int)bits(M_SQRT1_2_F)) >> FRACTION_BITS;
  return (Factors){is_subnormal ? n - 149 : n, from_bits(normal - ((uint)n << FRACTION_BITS)) - 1};
}

INLINE float or_special_log(float x, float result) {
  return is_ordinary_positive(x) ? result : is_zero(x) ? -INFINITY : has_sign(x) ? NAN : x;
}

// log(1 + f) - f
INLINE float log_rest(float f) { return f * f * log_polynomial(f); }

// The logarithm plus a correction, which is small.
INLINE float natural_log(Factors x, float correction) {
  return mad(x.n, LN2_1, x.f + (log_rest(x.f) + mad(x.n, LN2_2, correction)));
}

// The logarithm to the base in which 2 and e have these.
INLINE float log_in_base(Factors x, wide of_two, wide of_e) {
  float small = mad(tail(x.f) + log_rest(x.f), total(of_e), mad(head(x.f), of_e.lo, x.n * of_two.lo));
  return mad(x.n, of_two.hi, mad(head(x.f), of_e.hi, small));
}

EXPORT float log_f32(float x) { return or_special_log(x, natural_log(factors(x), -0.0f)); }

EXPORT float log2_f32(float x) {
  return or_special_log(x, log_in_base(factors(x), pair(1, 0), pair(LOG2_E_1, LOG2_E_2)));
}

EXPORT float log10_f32(float x) {
  return or_special_log(x, log_in_base(factors(x), pair(LOG10_2_1, LOG10_2_2), pair(LOG10_E_1, LOG10_E_2)));
}

// What the sum 1 + x loses comes back through the logarithm's slope.
EXPORT float log1p_f32(float x) {
  float sum = 1 + x;
  Factors parts = factors(sum);
  float correction = parts.n == 0 | sum > 0x1p24f ? 0 : native_divide(x - (sum - 1), sum);
  parts.f = parts.n == 0 ? x : parts.f;
  return fabs(x) < 0x1p-25f ? x : or_special_log(sum, natural_log(parts, correction));
}

// About 28 bits of the logarithm of an ordinary positive number: log(1 + f) is 2 atanh(f / (2 + f)).
INLINE wide wide_log(float x) {
  Factors parts = factors(x);
  wide ratio = wide_quotient(parts.f, ordered_sum(2, parts.f));
  float s = total(ratio);
  float rest = mad(s * s * s, narrow_atanh_polynomial(s * s), ratio.lo);
  wide leading = ordered_sum(parts.n * LN2_1, 2 * ratio.hi);
  return ordered_sum(leading.hi, mad(2, rest, mad(parts.n, LN2_2, leading.lo)));
}
