// The functions whose results are exact or correctly rounded, for a `real`.

EXPORT real TYPED(round)(real x) {
  real whole = trunc(fabs(x));
  return times_sign(fabs(x) - whole >= 0.5f ? whole + 1 : whole, x);
}

EXPORT real2 TYPED(fract)(real x) {
  real fraction = x - floor(x);
  fraction = fraction == 1 ? from_bits(bits((real)1) - 1) : fraction;
  return (real2)(x == 0 | is_infinite(x) ? times_sign((real)0, x) : fraction, floor(x));
}

EXPORT real2 TYPED(modf)(real x) { return (real2)(copysign(is_infinite(x) ? 0 : x - trunc(x), x), trunc(x)); }

EXPORT real2 TYPED(frexp)(real x) {
  return is_ordinary(x) ? (real2)(times_sign(mantissa(x) * 0.5f, x), exponent(x) + 1) : (real2)(x, 0);
}

EXPORT real TYPED(ldexp)(real x, int n) {
  real result = encode(significand(x), exponent(x) - FRACTION_BITS + clamp(n, -4 * BIAS, 4 * BIAS));
  return is_ordinary(x) ? times_sign(result, x) : x;
}

EXPORT int TYPED(ilogb)(real x) { return is_ordinary(x) ? exponent(x) : is_zero(x) ? FP_ILOGB0 : FP_ILOGBNAN; }
EXPORT real TYPED(logb)(real x) { return is_ordinary(x) ? exponent(x) : is_zero(x) ? -INFINITY : fabs(x); }

// Neighbouring numbers have neighbouring ranks, and both zeros have 0.
INLINE signed_word rank(real x) { return has_sign(x) ? -magnitude(x) : magnitude(x); }

EXPORT real TYPED(nextafter)(real x, real y) {
  bool goes_down = rank(y) < rank(x);
  real from = is_zero(x) ? negated_if(goes_down, (real)0) : x;
  real next = from_bits(goes_down == has_sign(from) ? bits(from) + 1 : bits(from) - 1);
  return is_nan(x) | is_nan(y) ? NAN : rank(x) == rank(y) ? y : next;
}

EXPORT real TYPED(fdim)(real x, real y) { return x <= y ? 0 : x - y; }
EXPORT real TYPED(maxmag)(real x, real y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
EXPORT real TYPED(minmag)(real x, real y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }
EXPORT real TYPED(sign)(real x) { return is_nan(x) ? 0 : is_zero(x) ? x : times_sign((real)1, x); }

// Long division of the significands. It gives the remainder, and the quotient's sign and last 7 bits.
SHARED real2 divide_whole(real x, real y, bool rounds_to_nearest) {
  if (!is_finite(x) | is_nan(y) | is_zero(y))
    return (real2)(NAN, 0);
  // The divisor has one more bit, since half of y may round up.
  int digits = exponent(x) - exponent(y) + 1;
  if (is_zero(x) | is_infinite(y) | digits < 0)
    return (real2)(x, 0);
  word divisor = significand(y) << 1;
  word rest = significand(x);
  word whole = 0;
  do {
    int step = min(digits, TYPE_WIDTH - FRACTION_BITS - 2);
    word digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    whole = (whole << step) + digit;
    digits -= step;
  } while (digits > 0);
  bool rounds_up = rounds_to_nearest & 2 * rest + (whole & 1) > divisor;
  real left = encode(rounds_up ? divisor - rest : rest, exponent(y) - FRACTION_BITS - 1);
  int last_bits = (whole + rounds_up) & 127;
  return (real2)(times_sign(negated_if(rounds_up, left), x), has_sign(x) == has_sign(y) ? last_bits : -last_bits);
}

EXPORT real TYPED(fmod)(real x, real y) { return divide_whole(x, y, false).x; }
EXPORT real TYPED(remainder)(real x, real y) { return divide_whole(x, y, true).x; }
EXPORT real2 TYPED(remquo)(real x, real y) { return divide_whole(x, y, true); }

// OpFMod, whose result has the sign of the divisor.
EXPORT real TYPED(floored_mod)(real x, real y) {
  real rest = divide_whole(x, y, false).x;
  return rest == 0 | has_sign(rest) == has_sign(y) ? copysign(rest, y) : rest + y;
}
