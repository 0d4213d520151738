// Lengths of vectors of `real`, without overflow or underflow on the way. Shorter vectors come padded with zeros.

#define FAR (BIAS * 5 / 16)
#define RESCALING (BIAS * 11 / 16)

INLINE real largest(real4 v) { return fmax(fmax(fabs(v.x), fabs(v.y)), fmax(fabs(v.z), fabs(v.w))); }

// The power of two that brings a number to where its square is far from both ends of the range.
INLINE real rescaling(real size, int direction) {
  real if_large = POWER_OF_TWO(-RESCALING * direction), if_small = POWER_OF_TWO(RESCALING * direction);
  return size > POWER_OF_TWO(FAR) ? if_large : size < POWER_OF_TWO(-FAR) ? if_small : 1;
}

INLINE real norm(real4 v) { return square_root(mad(v.x, v.x, v.y * v.y) + mad(v.z, v.z, v.w * v.w)); }

EXPORT real TYPED(hypot)(real x, real y) {
  real size = fmax(fabs(x), fabs(y));
  x *= rescaling(size, 1);
  y *= rescaling(size, 1);
  return is_infinite(size) ? size : square_root(mad(x, x, y * y)) * rescaling(size, -1);
}

EXPORT real TYPED(length)(real4 v) {
  real size = largest(v);
  real unbounded = fabs(v.x) + fabs(v.y) + fabs(v.z) + fabs(v.w);
  return is_finite(size) ? norm(v * rescaling(size, 1)) * rescaling(size, -1) : unbounded;
}

// Not x * 0, which lavapipe 22 takes for +0.
INLINE real beside_infinity(real x) { return is_nan(x) ? x : times_sign((real)is_infinite(x), x); }

EXPORT real4 TYPED(normalize)(real4 v) {
  if (is_infinite(largest(v)))
    v = (real4)(beside_infinity(v.x), beside_infinity(v.y), beside_infinity(v.z), beside_infinity(v.w));
  real factor = rescaling(largest(v), 1);
  real size = norm(v * factor);
  real inverse = size == 0 ? 1 : quotient((real)1, size);
  // A small lane must not underflow early: scale up first, and down last.
  return v * (size == 0 ? 1 : fmax(factor, (real)1)) * inverse * fmin(factor, (real)1);
}
