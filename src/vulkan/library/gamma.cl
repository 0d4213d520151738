// The gamma function and its logarithm.

INLINE bool is_gamma_pole(float x) { return x <= 0 & is_integer(x); }
INLINE bool is_gamma_negative(float x) { return has_sign(x) & is_odd(floor(x)); }

// Steps from gamma(1 + f), where f is the distance to the nearest integer, by gamma(x + 1) = x gamma(x). The factors
// are exact, and their product is wide. Each is divided by 8 to keep it in range.
EXPORT float tgamma_f32(float x) {
  if (fabs(x) < 0x1p-30f)
    return x == 0 ? times_sign(INFINITY, x) : quotient(1, x * 0x1p64f) * 0x1p64f;
  if (is_nan(x) | is_gamma_pole(x))
    return NAN;
  if (fabs(x) > 45)
    return has_sign(x) ? negated_if(is_gamma_negative(x), 0.0f) : INFINITY;
  float nearest = rint(x), f = x - nearest;
  bool goes_up = nearest > 0;
  int steps = abs((int)nearest - 1);
  float factor = goes_up ? f + 1 : x;
  wide product = pair(1, 0);
  for (int step = 0; step < steps; step++, factor += 1)
    product = wide_product(product, pair(factor * 0.125f, 0));
  float inverse = mad(f, gamma_polynomial(f), 1);
  float result = quotient(goes_up ? total(product) : 1, goes_up ? inverse : inverse * total(product));
  return scaled(result, goes_up ? 3 * steps : -3 * steps);
}

// Stirling's series, for x >= 8.
INLINE float large_lgamma(float x) {
  const float half_log_two_pi = 0.91893853f;
  float inverse = native_divide(1.0f, fmin(x, 0x1p60f));
  float series = mad(inverse, mad(inverse * inverse, -1.0f / 360, 1.0f / 12), half_log_two_pi - 0.5f);
  return mad(x - 0.5f, log_f32(x) - 1, series);
}

// Near its zeros at 1 and 2, the logarithm comes from gamma(x) - 1, which does not cancel.
INLINE float lgamma_near_zeros(float x) {
  float f = x - rint(x), slope = gamma_polynomial(f);
  float excess = f * (rint(x) == 2 ? 1 - slope : -slope);
  return log1p_f32(with_positive_zero(quotient(excess, mad(f, slope, 1))));
}

EXPORT float lgamma_f32(float x) {
  if (!is_finite(x))
    return fabs(x);
  if (is_gamma_pole(x))
    return INFINITY;
  if (x > 0.5f & x < 2.5f)
    return lgamma_near_zeros(x);
  if (fabs(x) < 0x1p-30f)
    return -log_f32(fabs(x));
  if (fabs(x) < 24)
    return log_f32(fabs(tgamma_f32(x)));
  // gamma(x) gamma(-x) = -pi / (x sin(pi x))
  float of_magnitude = large_lgamma(fabs(x));
  return has_sign(x) ? -log_f32(fabs(x * sinpi_f32(x)) * M_1_PI_F) - of_magnitude : of_magnitude;
}

EXPORT float2 lgamma_r_f32(float x) {
  return (float2)(lgamma_f32(x), is_nan(x) | is_gamma_pole(x) ? 0 : is_gamma_negative(x) ? -1 : 1);
}
