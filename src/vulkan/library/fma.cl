// A correctly rounded a * b + c, for a `real`. GLSL's Fma need not be fused.

// A shift whose last bit tells whether anything was lost.
INLINE double_word shifted_out(double_word x, int distance) {
  distance = min(distance, 2 * TYPE_WIDTH - 1);
  return x >> distance | (x >> distance << distance != x);
}

// Both terms have their point after the fourth bit.
INLINE real fma_of_integers(real a, real b, real c) {
  if (!is_ordinary(a) | !is_ordinary(b))
    return a * b + c;
  if (!is_finite(c))
    return c;
  const int point = 2 * TYPE_WIDTH - 4;
  double_word product = (double_word)significand(a) * significand(b) << (point - 2 * FRACTION_BITS);
  double_word addend = (double_word)(is_zero(c) ? 0 : significand(c)) << (point - FRACTION_BITS);
  int product_exponent = exponent(a) + exponent(b);
  int lead = is_zero(c) ? 0 : product_exponent - exponent(c);
  double_word first = lead >= 0 ? product : addend;
  double_word second = shifted_out(lead >= 0 ? addend : product, abs(lead));

  bool is_product_negative = has_sign(a) != has_sign(b);
  bool subtracts = is_product_negative != has_sign(c);
  bool turns = subtracts & second > first;
  double_word sum = subtracts ? first - second : first + second;
  sum = turns ? -sum : sum;

  int dropped = TYPE_WIDTH - (int)clz((word)(sum >> TYPE_WIDTH));
  real result = encode((word)shifted_out(sum, dropped), product_exponent - min(lead, 0) - point + dropped);
  return negated_if(sum != 0 & (lead >= 0 ? is_product_negative : has_sign(c)) != turns, result);
}

#if TYPE_WIDTH == 32
INLINE bool is_moderate(float x, int reach) { return fabs(x) < POWER_OF_TWO(reach) & fabs(x) > POWER_OF_TWO(-reach); }

// While nothing overflows or underflows, three floats hold the result exactly, and take far fewer steps.
EXPORT float fma_f32(float a, float b, float c) {
  if (!is_moderate(a, 38) | !is_moderate(b, 38) | !(is_moderate(c, 100) | is_zero(c)))
    return fma_of_integers(a, b, c);
  wide product = exact_product(a, b);
  wide sum = exact_sum(product.hi, c);
  return sum.hi + rounded_to_odd(exact_sum(sum.lo, product.lo));
}
#else
EXPORT double fma_f64(double a, double b, double c) { return fma_of_integers(a, b, c); }
#endif
