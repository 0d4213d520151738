// Square and cube roots. GLSL leaves its own undefined for negative numbers.

// Vulkan allows over 4 ulp. A step of Newton's mends that, and is left out where the device's root is good, which keeps
// a correctly rounded one as it is.
EXPORT float sqrt_f32(float x) {
  float root = native_sqrt(x);
  float excess = root - native_divide(x, root);
  float mended = fabs(excess) > root * 0x1.8p-23f ? mad(excess, -0.5f, root) : root;
  // Zero, infinity and NaN survive the product, and a subnormal number that compares as zero does not.
  return x < 0 ? NAN : x > 0 & x < INFINITY ? mended : x * 0x1p-30f;
}

EXPORT float rsqrt_f32(float x) {
  float special = x == 0 ? times_sign(INFINITY, x) : x > 0 ? 0 : NAN;
  return x > 0 & x < INFINITY ? native_rsqrt(x) : special;
}

// A guess of 8 bits has an exact cube, and the series of (1 + d)^(1/3) makes up the rest.
EXPORT float cbrt_f32(float x) {
  int thirds = (uint)(exponent(x) + 150) / 3 - 50;
  float reduced = mantissa(x) * POWER_OF_TWO(exponent(x) - 3 * thirds);
  float guess = from_bits((bits(native_exp2(native_log2(reduced) * (1.0f / 3))) + 0x8000) & 0xffff0000);
  float cube = guess * guess * guess;
  float d = native_divide(reduced - cube, cube);
  float series = mad(mad(mad(-10.0f / 243, d, 5.0f / 81), d, -1.0f / 9), d, 1.0f / 3);
  float root = mad(guess * d, series, guess) * POWER_OF_TWO(thirds);
  return is_ordinary(x) ? times_sign(root, x) : x;
}
