// Powers, as e^(y log x). The product is up to 104 and its absolute error counts, so it is made of wide numbers.

// |x|^y, where neither is a NaN and y is not zero.
SHARED float power_of_magnitude(float x, wide y) {
  // Any base but 1 overflows or underflows from here on.
  y.hi = within(y.hi, 0x1p32f);
  wide product = wide_product(wide_log(from_bits(magnitude(x))), y);
  product.lo = fabs(product.hi) < EXP_LIMIT ? product.lo : 0;
  return is_ordinary(x) ? wide_exp(product, 0) : is_zero(x) == has_sign(y.hi) ? INFINITY : 0;
}

EXPORT float pow_f32(float x, float y) {
  float result = negated_if(has_sign(x) & is_odd(y), power_of_magnitude(x, pair(y, 0)));
  bool is_undefined = is_nan(x) | is_nan(y) | (has_sign(x) & is_ordinary(x) & !is_integer(y));
  return x == 1 | y == 0 ? 1 : is_undefined ? NAN : result;
}

EXPORT float powr_f32(float x, float y) {
  bool is_indeterminate = (y == 0 & !is_ordinary(x)) | (x == 1 & is_infinite(y));
  return is_negative(x) | is_nan(x) | is_nan(y) | is_indeterminate ? NAN : power_of_magnitude(x, pair(y, 0));
}

INLINE wide wide_integer(int n) { return ordered_sum(n & ~255, n & 255); }

EXPORT float pown_f32(float x, int n) {
  float result = negated_if(has_sign(x) & n, power_of_magnitude(x, wide_integer(n)));
  return n == 0 ? 1 : is_nan(x) ? x : result;
}

EXPORT float rootn_f32(float x, int n) {
  wide inverse = wide_quotient(1, wide_integer(n));
  float result = negated_if(has_sign(x) & n, power_of_magnitude(x, ordered_sum(inverse.hi, inverse.lo)));
  return n == 0 | is_nan(x) | (is_negative(x) & ~n) ? NAN : result;
}
