// Sines, cosines and tangents. An angle is reduced to a count of right angles, and a rest of at most half of one.

// The rest, then the count. Only the count's last two bits matter.
typedef float2 Angle;

// Multiplies by the 96 bits of 2 / pi that decide the product's last two whole bits and first 62 fractional ones.
// No float is nearer than 2^-30 to a multiple of a right angle, so 32 of those are significant.
INLINE Angle reduce_large(float x) {
  int start = (bits(x) >> FRACTION_BITS) - 120;
  ulong first = start < 64 ? TWO_OVER_PI_1 : start < 128 ? TWO_OVER_PI_2 : TWO_OVER_PI_3;
  ulong second = start < 64 ? TWO_OVER_PI_2 : start < 128 ? TWO_OVER_PI_3 : TWO_OVER_PI_4;
  ulong third = start < 64 ? TWO_OVER_PI_3 : TWO_OVER_PI_4;
  ulong high = first << start | second >> 1 >> ~start;
  ulong low = (second << start | third >> 1 >> ~start) >> 32;
  ulong factor = (bits(x) & (LEADING_BIT - 1)) | LEADING_BIT;
  ulong turns = factor * high + (factor * low >> 32);

  bool rounds_up = (long)(turns << 2) < 0;
  ulong fraction = rounds_up ? -(turns << 2) : turns << 2;
  ulong radians = (fraction >> 32) * FIXED_RIGHT_ANGLE + ((uint)fraction * FIXED_RIGHT_ANGLE >> 32);
  return (Angle)(negated_if(rounds_up, (float)radians * 0x1p-63f), (uint)(turns >> 62) + rounds_up);
}

// Reduces |x|. A count of 12 bits has exact products with the pieces of pi / 2, and the rest is rounded once.
SHARED Angle reduce(float x) {
  x = fabs(x);
  if (!(x < 6400))
    return is_finite(x) ? reduce_large(x) : (Angle)(NAN, 0);
  float count = rint(x * M_2_PI_F);
  wide third = ordered_sum(mad(count, -QUADRANT_2, mad(count, -QUADRANT_1, x)), count * -QUADRANT_3);
  wide fourth = ordered_sum(third.hi, count * -QUADRANT_4);
  return (Angle)(fourth.hi + mad(count, -QUADRANT_5, third.lo + fourth.lo), count);
}

// Reduces pi |x|. Every float from 2^24 on is even.
INLINE Angle reduce_half_turns(float x) {
  float bounded = fmin(fabs(x), 0x1p24f);
  float count = rint(2 * bounded);
  return (Angle)(is_finite(x) ? mad(count, -0.5f, bounded) * M_PI_F : NAN, count);
}

// The sine of the angle plus some right angles.
INLINE float sine(Angle angle, int right_angles) {
  int count = (int)angle.y + right_angles;
  float r = angle.x, square = r * r;
  float of_rest = count & 1 ? mad(square, cos_polynomial(square), 1) : mad(r * square, sin_polynomial(square), r);
  return negated_if(count & 2, of_rest);
}

INLINE float tangent(Angle angle) {
  float r = angle.x, square = r * r;
  wide of_rest = ordered_sum(r, r * square * tan_polynomial(square));
  return (int)angle.y & 1 ? total(wide_quotient(-1, of_rest)) : of_rest.hi;
}

EXPORT float sin_f32(float x) { return times_sign(sine(reduce(x), 0), x); }
EXPORT float cos_f32(float x) { return sine(reduce(x), 1); }
EXPORT float tan_f32(float x) { return times_sign(tangent(reduce(x)), x); }

EXPORT float2 sincos_f32(float x) {
  Angle angle = reduce(x);
  return (float2)(times_sign(sine(angle, 0), x), sine(angle, 1));
}

INLINE float with_positive_zero(float x) { return x == 0 ? 0 : x; }

EXPORT float sinpi_f32(float x) { return times_sign(with_positive_zero(sine(reduce_half_turns(x), 0)), x); }
EXPORT float cospi_f32(float x) { return with_positive_zero(sine(reduce_half_turns(x), 1)); }

EXPORT float tanpi_f32(float x) {
  Angle angle = reduce_half_turns(x);
  int count = angle.y;
  float on_axis = negated_if(count & 2, count & 1 ? INFINITY : 0);
  return times_sign(angle.x == 0 ? on_axis : tangent(angle), x);
}
