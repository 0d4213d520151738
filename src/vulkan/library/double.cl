// Correctly rounded quotients and roots of doubles, for which Vulkan promises only a float's precision.
//
// Newton's method gives the result's first 55 bits as an integer, to within some units. Its remainder is small, so
// integers that wrap around compute it exactly, and it settles the last bits.

EXPORT double divide_f64(double x, double y) {
  double divisor = mantissa(y);
  double inverse = native_divide(1.0f, (float)divisor);
  inverse = mad(mad(-divisor, inverse, 1.0), inverse, inverse);
  inverse = mad(mad(-divisor, inverse, 1.0), inverse, inverse);
  ulong dividend = significand(x) << 55;
  ulong whole = (long)(mantissa(x) * inverse * 0x1p55);
  // This is the whole quotient, or one less.
  whole += (long)floor(mad((long)(dividend - whole * significand(y)), inverse * 0x1p-52, -0.5));
  ulong rest = dividend - whole * significand(y);
  bool is_short = rest >= significand(y);
  bool is_inexact = rest != (is_short ? significand(y) : 0);
  double result = encode((whole + is_short) << 1 | is_inexact, exponent(x) - exponent(y) - 56);
  return is_ordinary(x) & is_ordinary(y) ? times_sign(times_sign(result, x), y) : x * special_reciprocal(y);
}

EXPORT double sqrt_f64(double x) {
  int odd = exponent(x) & 1;
  double reduced = mantissa(x) * (odd ? 2 : 1);
  double inverse = native_rsqrt((float)reduced);
  inverse = mad(mad(-reduced * inverse, inverse, 1.0), 0.5 * inverse, inverse);
  inverse = mad(mad(-reduced * inverse, inverse, 1.0), 0.5 * inverse, inverse);
  ulong radicand = significand(x) << (56 + odd);
  ulong whole = (long)(reduced * inverse * 0x1p54);
  // This is the whole root, or one less.
  whole += (long)floor(mad((long)(radicand - whole * whole), inverse * 0x1p-55, -0.5));
  ulong rest = radicand - whole * whole;
  bool is_short = rest > 2 * whole;
  bool is_inexact = rest != (is_short ? 2 * whole + 1 : 0);
  double result = encode((whole + is_short) << 1 | is_inexact, (exponent(x) >> 1) - 55);
  return is_ordinary_positive(x) ? result : is_negative(x) ? NAN : x;
}

EXPORT double rsqrt_f64(double x) { return divide_f64(1, sqrt_f64(x)); }

INLINE double quotient(double x, double y) { return divide_f64(x, y); }
INLINE double square_root(double x) { return sqrt_f64(x); }
