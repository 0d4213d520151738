"""The functions that are measured, with their references and the bounds of OpenCL's full profile."""

import re
from dataclasses import dataclass

# The bound of a result that must be the correctly rounded one, bit for bit.
EXACT = 0.0


@dataclass(frozen=True)
class Function:
    """Expressions use the numbers `x`, `y` and `z`, and the integer `n`. measure.c has what else they may."""

    name: str
    call: str
    reference: str
    # In ulp, for 32, 16 and 64 bits. None where the function is not measured.
    bounds: tuple[float | None, float | None, float | None]
    # Some of the arguments are uniform in [-reach, reach].
    reach: float = 10
    # A C statement that moves some arguments to where the function is hard.
    hard: str = ""
    # If OpenCL bounds the absolute error: the number whose ulp is the unit.
    size: str = "0"
    # Arguments of which OpenCL says nothing.
    undefined: str = "0"
    # Lanes that the function needs, in place of those of the run.
    lanes: int | None = None

    def bound(self, width: int) -> float | None:
        return self.bounds[(32, 16, 64).index(width)]

    def arity(self) -> int:
        return sum(bool(re.search(rf"\b{name}\b", self.call)) for name in "xyz")


def transcendental(
    call: str, bound: float, half: float = 2, reference: str = "", reach: float = 10, hard: str = ""
) -> Function:
    return Function(call.split("(")[0], call, reference or call, (bound, half, None), reach, hard)


def exact(call: str, reference: str = "", name: str = "", hard: str = "", undefined: str = "0") -> Function:
    name = name or call.split("(")[0]
    return Function(name, call, reference or call, (EXACT, EXACT, EXACT), hard=hard, undefined=undefined)


def geometric(name: str, call: str, reference: str, lanes: int, bounds: tuple[float, float, float]) -> Function:
    return Function(f"{name} of {lanes}", call, reference, bounds, lanes=lanes)


NEAR_ONE = "x = copysign(1, x) + tiny()"
NEAR_INTEGER = "x = rint(x) + tiny()"
NEAR_HALF_INTEGER = "x = rint(x) / 2 + tiny()"
NEAR_RIGHT_ANGLE = "x = rint(ldexp(x, below(20))) * M_PI_2"
# A base near 1 or not, and an exponent that keeps the power in range.
LARGE_POWER = "x = 1 + fabs(x) * tiny(); y = y / 10 * MAX_EXPONENT / log2(x); n = fmax(fmin(y, 2e9), -2e9)"
NEAR_MULTIPLE = "y = rint(8 * y); x = y * rint(100 * x) / 2"
# The sum cancels, or lies just beside the middle between two results.
CANCELLING_OR_TIED = """switch (below(3)) {
    case 0: z = -x * y * (1 + tiny()); break;
    case 1: z = ulp(x * y) / 2 * (1 + tiny()) - fma(x, y, -(real)(x * y)); break;
    default: y = 1.5; z = copysign(from_bits(1), z);
}"""
# OpenCL leaves open which of two zeros is the greater.
ZEROS = "x == 0 && y == 0"
NOT_MODERATE = "!(size > 0.01 && size < 100)"

FUNCTIONS = [
    transcendental("acos(x)", 4, reach=1, hard=NEAR_ONE),
    transcendental("acosh(x)", 4, hard=NEAR_ONE),
    transcendental("acospi(x)", 5, reference="acos(x) / M_PI", reach=1, hard=NEAR_ONE),
    transcendental("asin(x)", 4, reach=1, hard=NEAR_ONE),
    transcendental("asinh(x)", 4, reach=2),
    transcendental("asinpi(x)", 5, reference="asin(x) / M_PI", reach=1, hard=NEAR_ONE),
    transcendental("atan(x)", 5, reach=3),
    transcendental("atan2(x, y)", 6),
    transcendental("atan2pi(x, y)", 6, reference="atan2(x, y) / M_PI"),
    transcendental("atanh(x)", 5, reach=1, hard=NEAR_ONE),
    transcendental("atanpi(x)", 5, reference="atan(x) / M_PI", reach=3),
    transcendental("cbrt(x)", 2),
    transcendental("cos(x)", 4, hard=NEAR_RIGHT_ANGLE),
    transcendental("cosh(x)", 4, reach=90, hard="x /= 40"),
    transcendental("cospi(x)", 4, reference="cos_pi(x)", hard=NEAR_HALF_INTEGER),
    transcendental("erf(x)", 16, 4, reach=4),
    transcendental("erfc(x)", 16, 4, reach=11),
    transcendental("exp(x)", 3, reach=105),
    transcendental("exp2(x)", 3, reach=152),
    transcendental("exp10(x)", 3, reach=46),
    transcendental("expm1(x)", 3, reach=90, hard="x /= 60"),
    transcendental("log(x)", 3, hard=NEAR_ONE),
    transcendental("log2(x)", 3, hard=NEAR_ONE),
    transcendental("log10(x)", 3, hard=NEAR_ONE),
    transcendental("log1p(x)", 2, reach=2, hard=NEAR_ONE),
    transcendental("pow(x, y)", 16, 4, hard=LARGE_POWER),
    transcendental("pown(x, n)", 16, 4, "pow(x, n)", hard=LARGE_POWER),
    transcendental("powr(x, y)", 16, 4, "pow_r(x, y)", hard=LARGE_POWER),
    transcendental("rootn(x, n)", 16, 4, "root_n(x, n)"),
    transcendental("sin(x)", 4, hard=NEAR_RIGHT_ANGLE),
    Function("sincos, sine", "sincos(x, &second)", "sin(x)", (4, 2, None), hard=NEAR_RIGHT_ANGLE),
    Function("sincos, cosine", "sincos(x, &second), second", "cos(x)", (4, 2, None), hard=NEAR_RIGHT_ANGLE),
    transcendental("sinh(x)", 4, reach=90, hard="x /= 40"),
    transcendental("sinpi(x)", 4, reference="sin_pi(x)", hard=NEAR_HALF_INTEGER),
    transcendental("tan(x)", 5, hard=NEAR_RIGHT_ANGLE),
    transcendental("tanh(x)", 5, hard="x /= 8"),
    transcendental("tanpi(x)", 6, reference="sin_pi(x) / cos_pi(x)", hard=NEAR_HALF_INTEGER),
    transcendental("tgamma(x)", 16, 4, reach=46, hard=NEAR_INTEGER),
    # OpenCL has no bound, so this is tgamma's. Near the zeros on the negative axis it is on the absolute error.
    Function("lgamma", "lgamma(x)", "lgamma(x)", (16, 4, None), 40, NEAR_INTEGER, "x < 0 ? fmax(1, fabsl(exact)) : 0"),
    Function("lgamma_r, sign", "lgamma_r(x, &whole), TO_REAL(whole)", "gamma_sign(x)", (EXACT, EXACT, None)),
    Function("x / y", "x / y", "x / y", (2.5, EXACT, EXACT)),
    Function("sqrt", "sqrt(x)", "sqrt(x)", (3, EXACT, EXACT), hard="x = y * y"),
    Function("rsqrt", "rsqrt(x)", "1 / sqrtl(x)", (2, 1, 2)),
    Function("hypot", "hypot(x, y)", "hypotl(x, y)", (4, 2, 4)),
    Function("degrees", "degrees(x)", "x * (180 / M_PIl)", (2, 2, 2)),
    Function("radians", "radians(x)", "x * (M_PIl / 180)", (2, 2, 2)),
    exact("ceil(x)"),
    exact("clamp(x, y, z)", "fmin(fmax(x, y), z)", undefined="!(y <= z) || (x == 0) + (y == 0) + (z == 0) > 1"),
    exact("copysign(x, y)"),
    exact("fabs(x)"),
    exact("fdim(x, y)"),
    exact("floor(x)"),
    exact("fma(x, y, z)", "WIDTH == 32 ? fmaf(x, y, z) : fma(x, y, z)", hard=CANCELLING_OR_TIED),
    exact("fmax(x, y)", undefined=ZEROS),
    exact("fmin(x, y)", undefined=ZEROS),
    exact("fmod(x, y)", hard=NEAR_MULTIPLE),
    exact("fract(x, &second)", "fraction(x)"),
    exact("fract(x, &second), second", "floor(x)", "fract, floor"),
    exact("frexp(x, &whole)"),
    exact("frexp(x, &whole), TO_REAL(whole)", "frexp(x, &whole), whole", "frexp, exponent"),
    exact("TO_REAL(ilogb(x))", "isnan(x) ? INT_MAX : ilogb(x)", "ilogb"),
    exact("ldexp(x, n)"),
    exact("logb(x)"),
    exact("maxmag(x, y)", "fmaxmag(x, y)", undefined=ZEROS),
    exact("minmag(x, y)", "fminmag(x, y)", undefined=ZEROS),
    exact("modf(x, &second)"),
    exact("modf(x, &second), second", "trunc(x)", "modf, whole"),
    exact("nan(TO_BITS(x))", "NAN"),
    exact("nextafter(x, y)", "next_after(x, y)"),
    exact("remainder(x, y)", "remquo(x, y, &whole)", hard=NEAR_MULTIPLE),
    exact("remquo(x, y, &whole)", hard=NEAR_MULTIPLE),
    exact("remquo(x, y, &whole), TO_REAL(whole)", "quotient_bits(x, y)", "remquo, quotient", NEAR_MULTIPLE),
    exact("rint(x)", hard=NEAR_HALF_INTEGER),
    exact("round(x)", hard=NEAR_HALF_INTEGER),
    exact("sign(x)", "isnan(x) ? 0 : x == 0 ? x : copysign(1, x)"),
    exact("step(x, y)", "y < x ? 0 : 1"),
    exact("trunc(x)"),
    # The absolute bounds of 1e-3 and 1e-5, in ulp of 1.
    Function(
        "mix",
        "mix(x, y, z)",
        "x + (y - x) * z",
        (8388, None, None),
        reach=1,
        size="1",
        undefined="!(fabs(x) <= 1 && fabs(y) <= 1 && z >= 0 && z <= 1)",
    ),
    Function(
        "smoothstep",
        "smoothstep(x, y, z)",
        "smooth_step(x, y, z)",
        (83, None, None),
        size="1",
        undefined="!(y - x > 1e-30 && fabs(x) + fabs(y) + fabs(z) < 1e38)",
    ),
    Function("cross", "cross(x, y)", "cross(xs, ys, lane)", (3, 3, 3), 10, "", "squared(xs, ys)", NOT_MODERATE, 4),
    Function("dot", "dot(x, y)", "dot(xs, ys, lanes)", (7, 7, 7), 10, "", "squared(xs, ys)", NOT_MODERATE, 4),
    *(
        function
        for n in (2, 3, 4)
        for function in (
            geometric("length", "length(x)", "length(xs, lanes)", n, (2.75 + n / 2, 0.25 + n / 2, 5.5 + n)),
            geometric("distance", "distance(x, y)", "distance(xs, ys, lanes)", n, (2.5 + 2 * n, 2 * n, 5.5 + 2 * n)),
            geometric("normalize", "normalize(x)", "normalized(xs, lanes, lane)", n, (2 + n, 1 + n, 4.5 + n)),
        )
    ),
]
