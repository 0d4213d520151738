// The bits of a `real`, which is a float or a double by TYPE_WIDTH. Integers see subnormal numbers on any device.

#undef real
#undef real2
#undef real4
#undef word
#undef signed_word
#undef double_word
#undef FRACTION_BITS
#undef BIAS
#undef TYPED

#if TYPE_WIDTH == 32
#define real float
#define real2 float2
#define real4 float4
#define word uint
#define signed_word int
#define double_word ulong
#define FRACTION_BITS 23
#define BIAS 127
#define TYPED(name) name##_f32
#else
#define real double
#define real2 double2
#define real4 double4
#define word ulong
#define signed_word long
#define double_word unsigned _BitInt(128)
#define FRACTION_BITS 52
#define BIAS 1023
#define TYPED(name) name##_f64
#endif

#define SIGN_BIT ((word)1 << (TYPE_WIDTH - 1))
#define LEADING_BIT ((word)1 << FRACTION_BITS)
#define INFINITE_BITS ((word)(2 * BIAS + 1) << FRACTION_BITS)
#define POWER_OF_TWO(n) from_bits((word)((n) + BIAS) << FRACTION_BITS)

INLINE word bits(real x) { return __builtin_astype(x, word); }
INLINE real from_bits(word x) { return __builtin_astype(x, real); }
INLINE word magnitude(real x) { return bits(x) & ~SIGN_BIT; }

INLINE bool has_sign(real x) { return (signed_word)bits(x) < 0; }
INLINE bool is_zero(real x) { return magnitude(x) == 0; }
INLINE bool is_negative(real x) { return bits(x) > SIGN_BIT; }
INLINE bool is_finite(real x) { return magnitude(x) < INFINITE_BITS; }
INLINE bool is_infinite(real x) { return magnitude(x) == INFINITE_BITS; }
INLINE bool is_nan(real x) { return magnitude(x) > INFINITE_BITS; }
// Finite and not zero.
INLINE bool is_ordinary(real x) { return magnitude(x) - 1 < INFINITE_BITS - 1; }
INLINE bool is_ordinary_positive(real x) { return bits(x) - 1 < INFINITE_BITS - 1; }

INLINE bool is_integer(real x) { return trunc(x) == x; }
INLINE bool is_odd(real x) { return is_integer(x) & !is_integer(x * 0.5f); }

INLINE real times_sign(real x, real sign) { return from_bits(bits(x) ^ (bits(sign) & SIGN_BIT)); }
INLINE real negated_if(bool condition, real x) { return from_bits(bits(x) ^ (condition ? SIGN_BIT : 0)); }

// 1 / x if x is not ordinary, and otherwise its sign.
INLINE real special_reciprocal(real x) {
  return is_nan(x) ? x : times_sign((real)(is_zero(x) ? INFINITY : is_infinite(x) ? 0 : 1), x);
}

// How far the leading bit of a subnormal number is from where a normal one has it.
INLINE int deficit(real x) { return max((int)clz(magnitude(x)) - (TYPE_WIDTH - 1 - FRACTION_BITS), 0); }

// An ordinary |x| is significand(x) * 2^(exponent(x) - FRACTION_BITS), and the significand has LEADING_BIT.
INLINE int exponent(real x) { return max((int)(magnitude(x) >> FRACTION_BITS), 1) - BIAS - deficit(x); }
INLINE word significand(real x) { return (bits(x) << deficit(x) & (LEADING_BIT - 1)) | LEADING_BIT; }

// The significand as a number in [1, 2).
INLINE real mantissa(real x) { return from_bits(significand(x) + ((word)(BIAS - 1) << FRACTION_BITS)); }

// integer * 2^scale, rounded to nearest even.
SHARED real encode(word integer, int scale) {
  int zeros = clz(integer);
  int biased = scale + TYPE_WIDTH - 1 - zeros + BIAS;
  int dropped = TYPE_WIDTH - 1 - FRACTION_BITS + max(1 - biased, 0);
  word aligned = integer << zeros;
  word kept = aligned >> (dropped - 1) >> 1;
  word rest = aligned << (TYPE_WIDTH - dropped);
  // The leading bit, and a carry out of the fraction, add to the exponent.
  word result = ((word)max(biased - 1, 0) << FRACTION_BITS) + kept + ((rest | (kept & 1)) > SIGN_BIT);
  result = biased > 2 * BIAS ? INFINITE_BITS : result;
  return from_bits(integer == 0 | dropped > TYPE_WIDTH ? 0 : result);
}
