// Arc sines, cosines and tangents. Each is a count of right angles, plus or minus a small angle.

INLINE float from_right_angles(float count, wide angle) {
  return mad(count, RIGHT_ANGLE_1, angle.hi) + mad(count, RIGHT_ANGLE_2, angle.lo);
}

// asin |x| up to 1/2, and beyond that acos |x|, which is 2 asin(sqrt((1 - |x|) / 2)).
INLINE wide small_arc(float x) {
  bool is_steep = fabs(x) > 0.5f;
  float square = is_steep ? mad(fabs(x), -0.5f, 0.5f) : x * x;
  wide sine = is_steep ? wide_root(square) : pair(fabs(x), 0);
  wide arc = pair(sine.hi, mad(total(sine) * square, asin_polynomial(square), sine.lo));
  return is_steep ? 2 * arc : arc;
}

EXPORT float asin_f32(float x) {
  wide arc = small_arc(x);
  return fabs(x) <= 1 ? times_sign(fabs(x) > 0.5f ? from_right_angles(1, -arc) : total(arc), x) : NAN;
}

EXPORT float acos_f32(float x) {
  wide arc = small_arc(x);
  bool is_steep = fabs(x) > 0.5f;
  float count = !is_steep ? 1 : has_sign(x) ? 2 : 0;
  return fabs(x) <= 1 ? from_right_angles(count, is_steep == has_sign(x) ? -arc : arc) : NAN;
}

EXPORT float asinpi_f32(float x) { return asin_f32(x) * M_1_PI_F; }
EXPORT float acospi_f32(float x) { return acos_f32(x) * M_1_PI_F; }

// For a slope in [0, 1].
INLINE wide small_atan(float slope) { return pair(slope, slope * slope * slope * atan_polynomial(slope * slope)); }

EXPORT float atan_f32(float x) {
  bool is_steep = fabs(x) > 1;
  wide arc = small_atan(is_steep ? native_divide(1.0f, fmin(fabs(x), 0x1p60f)) : fabs(x));
  return times_sign(is_steep ? from_right_angles(1, -arc) : total(arc), x);
}

EXPORT float atanpi_f32(float x) { return atan_f32(x) * M_1_PI_F; }

// The angle of (x, |y|). Taking the exponents out keeps the division in range, and subnormal numbers away from it.
SHARED Angle direction(float y, float x) {
  bool is_steep = magnitude(y) > magnitude(x);
  float large = is_steep ? y : x, small = is_steep ? x : y;
  float slope = scaled(quotient(mantissa(small), mantissa(large)), max(exponent(small) - exponent(large), -200));
  float arc = is_infinite(large) ? 0 : total(small_atan(slope));
  arc = is_zero(small) ? 0 : magnitude(x) == magnitude(y) ? M_PI_4_F : arc;
  float count = is_steep ? 1 : has_sign(x) ? 2 : 0;
  return (Angle)(is_nan(large) ? NAN : negated_if(is_steep != has_sign(x), arc), count);
}

EXPORT float atan2_f32(float y, float x) {
  Angle angle = direction(y, x);
  return times_sign(mad(angle.y, RIGHT_ANGLE_1, mad(angle.y, RIGHT_ANGLE_2, angle.x)), y);
}

EXPORT float atan2pi_f32(float y, float x) {
  Angle angle = direction(y, x);
  return times_sign(mad(angle.y, 0.5f, angle.x * M_1_PI_F), y);
}
