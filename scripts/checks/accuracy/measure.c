// Makes arguments and judges results, for floats of WIDTH bits. `functions.h` is generated from functions.py.

#define _GNU_SOURCE
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if WIDTH == 16
typedef _Float16 real;
enum { FRACTION_BITS = 10, MAX_EXPONENT = 16 };
#elif WIDTH == 32
typedef float real;
enum { FRACTION_BITS = 23, MAX_EXPONENT = 128 };
#else
typedef double real;
enum { FRACTION_BITS = 52, MAX_EXPONENT = 1024 };
#endif

#define MIN_NORMAL ldexp(1, 2 - MAX_EXPONENT)
#define COUNT(array) (int)(sizeof array / sizeof *array)

static uint64_t to_bits(real x) {
  uint64_t bits = 0;
  memcpy(&bits, &x, sizeof x);
  return bits;
}

static real from_bits(uint64_t bits) {
  real x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static long double ulp(long double x) {
  int exponent = ilogbl(fmaxl(fabsl(x), MIN_NORMAL));
  return ldexpl(1, (exponent < MAX_EXPONENT ? exponent : MAX_EXPONENT - 1) - FRACTION_BITS);
}

static int below(int limit) { return lrand48() % limit; }
static double uniform(void) { return 2 * drand48() - 1 + ldexp(drand48(), -47); }
static uint64_t random_bits(void) { return (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48(); }
// Of any size down to the last place of 1.
static double tiny(void) { return ldexp(uniform(), -below(FRACTION_BITS + 3)); }

#include "references.h"

typedef struct {
  // All lanes of each argument.
  double numbers[3][4];
  int n, lane, lanes;
} Arguments;

typedef struct {
  long double exact;
  double size;
  bool is_undefined;
} Expected;

typedef struct {
  Expected (*expect)(const Arguments *);
  void (*harden)(double *numbers, int *integer);
  double reach, bound;
  // `lanes` is 1 unless the function is geometric.
  int arity, lanes;
} Function;

#define FUNCTION(index, reference, size_of, undefined, hard)                                                          \
  static Expected expect_##index(const Arguments *given) {                                                            \
    const double *xs = given->numbers[0], *ys = given->numbers[1];                                                    \
    int n = given->n, lane = given->lane, lanes = given->lanes, whole = 0;                                            \
    double x = xs[lane], y = ys[lane], z = given->numbers[2][lane], second;                                           \
    long double exact = reference;                                                                                    \
    double size = size_of;                                                                                            \
    return (Expected){exact, size, undefined};                                                                        \
  }                                                                                                                   \
  static void harden_##index(double *numbers, int *integer) {                                                         \
    double x = numbers[0], y = numbers[1], z = numbers[2];                                                            \
    int n = *integer;                                                                                                 \
    hard;                                                                                                             \
    numbers[0] = x, numbers[1] = y, numbers[2] = z, *integer = n;                                                     \
  }

#include "functions.h"

// Each also comes negated. The first eight are combined in threes, and all in pairs.
static double special(int index) {
  const double least = from_bits(1), greatest = next_after(INFINITY, 0), last_integers = ldexp(1, FRACTION_BITS);
  const double values[] = {
      0, INFINITY, NAN, 1, least, MIN_NORMAL, greatest, 0.5, MIN_NORMAL - least, MIN_NORMAL + least, greatest / 2,
      next_after(1, 0), next_after(1, 2), next_after(0.5, 0), 0.25, 1.5, 2, 2.5, 3, 4, 10, M_PI_4, M_PI_2, M_PI,
      last_integers - 0.5, last_integers + 1, 2 * last_integers, MAX_EXPONENT, MAX_EXPONENT * M_LN2, sqrt(greatest),
      sqrt(MIN_NORMAL), ldexp(1, 31)};
  return index % 2 ? -values[index / 2] : values[index / 2];
}

enum { SPECIALS = 64, FEW_SPECIALS = 16 };
static const int special_integers[] = {0, 1, -1, 2, -2, 3, -3, 24, -149, 277, -278, 2098, -2099, INT_MAX, INT_MIN, -7};

// How many arguments at the start are special values.
int special_count(int index) {
  const Function *function = &functions[index];
  return function->arity * function->lanes == 1 ? SPECIALS * COUNT(special_integers) : SPECIALS * SPECIALS;
}

// The kinds take turns: any bits; the same with few significant ones; a moderate exponent; and twice the main range.
static double random_argument(const Function *function, int turn, int which) {
  // The first of a half's arguments goes through all its values.
  uint64_t bits = WIDTH == 16 && which == 0 ? turn / 5 * 40503u : random_bits();
  switch (turn % 5) {
  case 0:
    return from_bits(bits);
  case 1:
    return from_bits(random_bits() & -(1ull << below(FRACTION_BITS + 1)));
  case 2:
    return ldexp(uniform(), below(2 * FRACTION_BITS) - FRACTION_BITS - 4);
  default:
    return uniform() * function->reach;
  }
}

void generate(int index, long seed, int count, real *xs, real *ys, real *zs, int *ns) {
  const Function *function = &functions[index];
  const int specials = special_count(index), base = function->arity == 3 ? FEW_SPECIALS : SPECIALS;
  srand48(seed);
  for (int i = 0; i < count; i++) {
    int turn = i / function->lanes;
    double numbers[3];
    for (int which = 0, digits = i; which < 3; which++, digits /= base) {
      int chosen = function->lanes > 1 ? below(FEW_SPECIALS) : digits % base;
      numbers[which] = (real)(i < specials ? special(chosen) : random_argument(function, turn, which));
    }
    if (i < specials)
      ns[i] = special_integers[i / SPECIALS % COUNT(special_integers)];
    else
      ns[i] = (int)mrand48() >> (31 - below(12));
    if (i >= specials && turn % 5 == 4)
      function->harden(numbers, &ns[i]);
    real *columns[] = {xs, ys, zs};
    // LLVM and OpenCL leave the effect of a signalling NaN open.
    for (int which = 0; which < 3; which++)
      columns[which][i] = isnan(numbers[which]) ? copysign(NAN, numbers[which]) : numbers[which];
  }
}

// Infinite if a result that is prescribed differs in any bit.
static double error_of(const Function *function, const Arguments *given, real result, bool may_flush) {
  Expected expected = function->expect(given);
  long double exact = expected.exact;
  if (expected.is_undefined)
    return 0;
  if (isnan(exact) || isnan((double)result))
    return isnan(exact) && isnan((double)result) ? 0 : INFINITY;
  if (may_flush && result == 0 && fabsl(exact) < MIN_NORMAL + function->bound * ulp(0))
    return 0;
  bool is_prescribed = function->bound == 0 || exact == 0 || isinf(exact);
  for (int which = 0; which < function->arity && function->lanes == 1; which++)
    is_prescribed |= given->numbers[which][0] == 0 || isinf(given->numbers[which][0]);
  if (is_prescribed && expected.size == 0)
    return to_bits(result) == to_bits(exact) ? 0 : INFINITY;
  // A result may overflow within the bound, so infinity stands for all from the next power of two on.
  long double value = isinf((double)result) ? copysignl(fmaxl(fabsl(exact), ldexpl(1, MAX_EXPONENT)), result) : result;
  return fabsl(value - exact) / ulp(expected.size ? expected.size : exact);
}

// A device that flushes may take any subnormal argument for a zero of either sign, and give one for such a result.
static double error_if_flushed(const Function *function, const Arguments *given, real result) {
  double least = INFINITY;
  for (int choices = 0; choices < 27; choices++) {
    Arguments flushed = *given;
    bool has_subnormal = false;
    for (int which = 0, choice = choices; which < function->arity; which++, choice /= 3)
      for (int lane = 0; lane < given->lanes; lane++) {
        double *number = &flushed.numbers[which][lane];
        if (*number != 0 && fabs(*number) < MIN_NORMAL) {
          has_subnormal = true;
          *number = choice % 3 == 0 ? *number : choice % 3 == 1 ? *number * 0 : *number * -0.0;
        }
      }
    if (!has_subnormal)
      return error_of(function, given, result, function->expect(given).exact != 0);
    least = fmin(least, error_of(function, &flushed, result, true));
  }
  return least;
}

// Gives the worst error in ulp, and its position.
double judge(int index, bool flushes, int count, const real *xs, const real *ys, const real *zs, const int *ns,
             const real *results, int *position) {
  const Function *function = &functions[index];
  double worst = 0;
  for (int i = 0; i < count; i++) {
    Arguments given = {.n = ns[i], .lane = i % function->lanes, .lanes = function->lanes};
    for (int lane = 0, at = i - given.lane; lane < given.lanes; lane++, at++)
      given.numbers[0][lane] = xs[at], given.numbers[1][lane] = ys[at], given.numbers[2][lane] = zs[at];
    double error = error_of(function, &given, results[i], false);
    if (error > worst && flushes)
      error = fmin(error, error_if_flushed(function, &given, results[i]));
    if (error > worst)
      worst = error, *position = i;
  }
  return worst;
}
