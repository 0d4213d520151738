// Numbers of about twice a float's precision, as the sum `hi + lo`. They need no fused multiplication.

typedef float2 wide;

INLINE wide pair(float hi, float lo) { return (wide)(lo, hi); }
INLINE float total(wide x) { return x.hi + x.lo; }

// The first 12 bits of a float. The product of two such is exact.
INLINE float head(float x) { return from_bits(bits(x) & 0xfffff000); }
INLINE float tail(float x) { return x - head(x); }

// Exact if `large` has the greater exponent, or if nothing is rounded.
INLINE wide ordered_sum(float large, float small) {
  float sum = large + small;
  return pair(sum, (large - sum) + small);
}

INLINE wide exact_sum(float a, float b) {
  float sum = a + b;
  float share_of_b = sum - a;
  return pair(sum, (a - (sum - share_of_b)) + (b - share_of_b));
}

INLINE wide exact_product(float a, float b) {
  float rough = a * b;
  float error = mad(head(a), head(b), -rough);
  error = mad(head(a), tail(b), error);
  error = mad(tail(a), head(b), error);
  return pair(rough, mad(tail(a), tail(b), error));
}

INLINE wide wide_product(wide a, wide b) {
  wide leading = exact_product(a.hi, b.hi);
  return pair(leading.hi, mad(a.lo, b.hi, mad(a.hi, b.lo, leading.lo)));
}

// An inexact sum as its odd neighbour, which a later and coarser rounding cannot take for a tie.
INLINE float rounded_to_odd(wide sum) {
  uint toward_zero = bits(sum.hi) - (has_sign(sum.hi) != has_sign(sum.lo));
  return is_ordinary(sum.lo) ? from_bits(toward_zero | 1) : sum.hi;
}

// The next two give 12 bits in `hi`, and correct them by the exact remainder. So the device's error only touches `lo`.
// The remainder must not underflow, so the operands are between about 2^-100 and 2^100.
INLINE wide wide_quotient(float a, wide b) {
  float inverse = native_divide(1.0f, b.hi);
  float rough = head(a * inverse);
  float rest = mad(-rough, tail(b.hi) + b.lo, mad(-rough, head(b.hi), a));
  return pair(rough, rest * inverse);
}

INLINE wide wide_root(float x) {
  float root = native_sqrt(x);
  float rough = head(root);
  float correction = native_divide(mad(-rough, rough, x), root + rough);
  return x == 0 ? pair(0, 0) : pair(rough, correction);
}

// These are within 0.51 ulp.
INLINE float quotient(float a, float b) { return total(wide_quotient(a, pair(b, -0.0f))); }
INLINE float square_root(float x) { return total(wide_root(x)); }

// x * 2^n, for n in [-252, 252].
INLINE float scaled(float x, int n) { return x * POWER_OF_TWO(n >> 1) * POWER_OF_TWO(n - (n >> 1)); }
