// Correctly rounded quotients and roots of a `real`.
//
// An estimate gives the result's leading bits as an integer, to within some units. Its remainder is small, so integers
// that wrap around compute it exactly, and it settles the last bits.

// Vulkan promises only a float's precision, which two steps of Newton's take to a double's.
INLINE real rough_reciprocal(real x) {
  real inverse = native_divide(1.0f, (float)x);
#if TYPE_WIDTH == 64
  inverse = mad(mad(-x, inverse, 1.0), inverse, inverse);
  inverse = mad(mad(-x, inverse, 1.0), inverse, inverse);
#endif
  return inverse;
}

INLINE real rough_inverse_root(real x) {
  real inverse = native_rsqrt((float)x);
#if TYPE_WIDTH == 64
  inverse = mad(mad(-x * inverse, inverse, 1.0), 0.5 * inverse, inverse);
  inverse = mad(mad(-x * inverse, inverse, 1.0), 0.5 * inverse, inverse);
#endif
  return inverse;
}

// The whole part of remainder * slope, or one less.
INLINE signed_word correction(word remainder, real slope) {
  return floor(mad((real)(signed_word)remainder, slope, (real)-0.5f));
}

EXPORT real TYPED(divide)(real x, real y) {
  const int point = FRACTION_BITS + 3;
  real inverse = rough_reciprocal(mantissa(y));
  word dividend = significand(x) << point;
  word whole = (signed_word)(mantissa(x) * inverse * POWER_OF_TWO(point));
  whole += correction(dividend - whole * significand(y), inverse * POWER_OF_TWO(-FRACTION_BITS));
  word rest = dividend - whole * significand(y);
  bool is_short = rest >= significand(y);
  bool is_inexact = rest != (is_short ? significand(y) : 0);
  real result = encode((whole + is_short) << 1 | is_inexact, exponent(x) - exponent(y) - point - 1);
  return is_ordinary(x) & is_ordinary(y) ? times_sign(times_sign(result, x), y) : x * special_reciprocal(y);
}

INLINE real rounded_root(real x) {
  // With one more bit, a float's first remainder could overflow.
  const int point = FRACTION_BITS + 1;
  int odd = exponent(x) & 1;
  real reduced = mantissa(x) * (odd ? 2 : 1);
  real inverse = rough_inverse_root(reduced);
  word radicand = significand(x) << (2 * point - FRACTION_BITS + odd);
  word whole = (signed_word)(reduced * inverse * POWER_OF_TWO(point));
  whole += correction(radicand - whole * whole, inverse * POWER_OF_TWO(-point - 1));
  word rest = radicand - whole * whole;
  bool is_short = rest > 2 * whole;
  bool is_inexact = rest != (is_short ? 2 * whole + 1 : 0);
  real result = encode((whole + is_short) << 1 | is_inexact, (exponent(x) >> 1) - point - 1);
  return is_ordinary_positive(x) ? result : is_negative(x) ? NAN : x;
}

#if TYPE_WIDTH == 32
EXPORT float rounded_sqrt_f32(float x) { return rounded_root(x); }
#else
EXPORT double sqrt_f64(double x) { return rounded_root(x); }
EXPORT double rsqrt_f64(double x) { return divide_f64(1, sqrt_f64(x)); }

INLINE double quotient(double x, double y) { return divide_f64(x, y); }
INLINE double square_root(double x) { return sqrt_f64(x); }
#endif
