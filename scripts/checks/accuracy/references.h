// The functions of OpenCL that the C library lacks, from their definitions. `real` is the type under test.

// remainder() is exact, which brings the angle to within a right angle of zero before pi multiplies it.
static double sin_pi(double x) {
  double turn = remainder(x, 2);
  double near = fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn;
  return near == 0 ? copysign(0, x) : sin(M_PI * near);
}

static double cos_pi(double x) { return sin(M_PI * (0.5 - fabs(remainder(x, 2)))); }

static double pow_r(double x, double y) {
  if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
    return NAN;
  return pow(fabs(x), y);
}

static double root_n(double x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return NAN;
  return copysign(pow(fabs(x), 1.0 / n), n % 2 ? x : 1);
}

static int gamma_sign(double x) {
  int sign;
  lgamma_r(x, &sign);
  return isnan(x) || (x <= 0 && x == floor(x)) ? 0 : sign;
}

static double next_after(double x, double y) {
  if (isnan(x) || isnan(y) || x == y)
    return isnan(x) ? x : y;
  if (x == 0)
    return copysign(ldexp(MIN_NORMAL, -FRACTION_BITS), y);
  return from_bits(to_bits(x) + ((y > x) == (x > 0) ? 1 : -1));
}

static double fraction(double x) {
  if (isnan(x))
    return x;
  return x == 0 || isinf(x) ? copysign(0, x) : fmin(x - floor(x), next_after(1, 0));
}

// The sign and the last 7 bits of the quotient that remquo rounds to.
static int quotient_bits(double x, double y) {
  if (!isfinite(x) || !isfinite(y) || y == 0)
    return 0;
  long double last = fmodl(x, 128.0L * y);
  return (int)rintl((last - remainderl(last, y)) / y) % 128;
}

static double smooth_step(double low, double high, double x) {
  double share = fmin(fmax((x - low) / (high - low), 0), 1);
  return share * share * (3 - 2 * share);
}

static long double dot(const double *a, const double *b, int lanes) {
  long double sum = 0;
  for (int lane = 0; lane < lanes; lane++)
    sum += (long double)a[lane] * b[lane];
  return sum;
}

static long double cross(const double *a, const double *b, int lane) {
  int next = (lane + 1) % 3, last = (lane + 2) % 3;
  return lane == 3 ? 0 : (long double)a[next] * b[last] - (long double)a[last] * b[next];
}

// The square of the greatest of twice four lanes, or a NaN.
static double squared(const double *a, const double *b) {
  double greatest = 0;
  for (int lane = 0; lane < 4; lane++)
    greatest = fmaximum(greatest, fmaximum(fabs(a[lane]), fabs(b[lane])));
  return greatest * greatest;
}

static long double length(const double *a, int lanes) { return sqrtl(dot(a, a, lanes)); }

static long double distance(const double *a, const double *b, int lanes) {
  long double sum = 0;
  for (int lane = 0; lane < lanes; lane++)
    sum += ((long double)a[lane] - b[lane]) * ((long double)a[lane] - b[lane]);
  return sqrtl(sum);
}

static long double normalized(const double *a, int lanes, int wanted) {
  long double size = length(a, lanes);
  if (!isinf(size))
    return size == 0 ? a[wanted] : a[wanted] / size;
  double finite[4];
  for (int lane = 0; lane < lanes; lane++)
    finite[lane] = copysign(isinf(a[lane]) != 0, a[lane]);
  return normalized(finite, lanes, wanted);
}
