// The functions on halves for which it is not enough to round the result of the function on floats.

// A quotient or root of halves is never so near the middle between two halves that 0.51 ulp of a float could cross it.
EXPORT float divide_f16(float x, float y) {
  return is_ordinary(x) & is_ordinary(y) ? quotient(x, y) : x * special_reciprocal(y);
}

EXPORT float sqrt_f16(float x) { return is_ordinary_positive(x) ? square_root(x) : x < 0 ? NAN : x; }

// The product is exact.
EXPORT float fma_f16(float a, float b, float c) { return rounded_to_odd(exact_sum(a * b, c)); }

EXPORT float2 fract_f16(float x) {
  const float below_one = 0x1.ffcp-1f;
  float2 parts = fract_f32(x);
  return (float2)(parts.x > below_one ? below_one : parts.x, parts.y);
}

EXPORT float nextafter_f16(float x, float y) {
  const float least = 0x1p-24f, least_normal = 0x1p-14f, beyond_greatest = 0x1p16f;
  const uint last_place = 1 << 13;
  float from = x == 0 ? negated_if(y < 0, 0.0f) : x;
  float size = fmin(fabs(x), beyond_greatest);
  float larger = size < least_normal ? size + least : from_bits(bits(size) + last_place);
  float smaller = size <= least_normal ? size - least : from_bits(bits(size) - last_place);
  float next = (y < x) != has_sign(from) ? smaller : larger < beyond_greatest ? larger : INFINITY;
  return is_nan(x) | is_nan(y) ? NAN : x == y ? y : times_sign(next, from);
}
