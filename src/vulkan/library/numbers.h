// Written by scripts/support/fit-polynomials.

// Constants as sums of floats. A short piece has an exact product with a short factor.

#define LN2_1 0x1.62e4p-1f // 15 bits
#define LN2_2 0x1.7f7d1cp-20f // 24 bits

#define LOG10_2_1 0x1.344p-2f // 15 bits
#define LOG10_2_2 0x1.3509f8p-18f // 24 bits

#define LOG2_E_1 0x1.716p+0f // 12 bits
#define LOG2_E_2 -0x1.7135a8p-13f // 24 bits

#define LOG10_E_1 0x1.bccp-2f // 12 bits
#define LOG10_E_2 -0x1.09d5b2p-15f // 24 bits

#define RIGHT_ANGLE_1 0x1.921fb6p+0f // 24 bits
#define RIGHT_ANGLE_2 -0x1.777a5cp-25f // 24 bits

#define QUADRANT_1 0x1.922p+0f // 12 bits
#define QUADRANT_2 -0x1.2aep-18f // 12 bits
#define QUADRANT_3 -0x1.deap-31f // 12 bits
#define QUADRANT_4 0x1.184p-44f // 12 bits
#define QUADRANT_5 0x1.a62634p-58f // 24 bits

// pi / 2 with 31 bits after the point.
#define FIXED_RIGHT_ANGLE 0xc90fdaa2ul

// 2 / pi with 32 bits before the point and 224 after it.
#define TWO_OVER_PI_1 0x00000000a2f9836eul
#define TWO_OVER_PI_2 0x4e441529fc2757d1ul
#define TWO_OVER_PI_3 0xf534ddc0db629599ul
#define TWO_OVER_PI_4 0x3c439041fe5163abul

// exp(x) - 1 = x + x^2 P(x), for x in [-0.35, 0.35]. Relative error 2^-31.0.
INLINE float exp_polynomial(float v) {
  float p = 0x1.9e8f34p-13f;
  p = mad(p, v, 0x1.6d404ap-10f);
  p = mad(p, v, 0x1.1112cep-7f);
  p = mad(p, v, 0x1.5554f4p-5f);
  p = mad(p, v, 0x1.555554p-3f);
  p = mad(p, v, 0x1p-1f);
  return p;
}

// log(1 + x) = x + x^2 P(x), for x in [-0.2929, 0.4143]. Relative error 2^-27.8.
INLINE float log_polynomial(float v) {
  float p = -0x1.38317ep-4f;
  p = mad(p, v, 0x1.085cp-3f);
  p = mad(p, v, -0x1.0f411ap-3f);
  p = mad(p, v, 0x1.226eacp-3f);
  p = mad(p, v, -0x1.5425b8p-3f);
  p = mad(p, v, 0x1.99a414p-3f);
  p = mad(p, v, -0x1.000432p-2f);
  p = mad(p, v, 0x1.55555p-2f);
  p = mad(p, v, -0x1.fffff8p-2f);
  return p;
}

// sin(x) = x + x^3 P(x^2), for x in [0, 0.787]. Relative error 2^-27.8.
INLINE float sin_polynomial(float v) {
  float p = -0x1.991bf6p-13f;
  p = mad(p, v, 0x1.1106c6p-7f);
  p = mad(p, v, -0x1.555544p-3f);
  return p;
}

// cos(x) = 1 + x^2 P(x^2), for x in [0, 0.787]. Relative error 2^-33.0.
INLINE float cos_polynomial(float v) {
  float p = 0x1.99e71ap-16f;
  p = mad(p, v, -0x1.6c0c26p-10f);
  p = mad(p, v, 0x1.55554ap-5f);
  p = mad(p, v, -0x1p-1f);
  return p;
}

// tan(x) = x + x^3 P(x^2), for x in [0, 0.787]. Relative error 2^-29.5.
INLINE float tan_polynomial(float v) {
  float p = 0x1.1f8da8p-8f;
  p = mad(p, v, 0x1.25a3f4p-14f);
  p = mad(p, v, 0x1.6374ap-7f);
  p = mad(p, v, 0x1.5ca454p-6f);
  p = mad(p, v, 0x1.badbfap-5f);
  p = mad(p, v, 0x1.110d96p-3f);
  p = mad(p, v, 0x1.55556p-2f);
  return p;
}

// asin(x) = x + x^3 P(x^2), for x in [0, 0.5]. Relative error 2^-27.6.
INLINE float asin_polynomial(float v) {
  float p = 0x1.5959aap-5f;
  p = mad(p, v, 0x1.8c415ap-6f);
  p = mad(p, v, 0x1.747b72p-5f);
  p = mad(p, v, 0x1.330206p-4f);
  p = mad(p, v, 0x1.5555c8p-3f);
  return p;
}

// atan(x) = x + x^3 P(x^2), for x in [0, 1]. Relative error 2^-28.5.
INLINE float atan_polynomial(float v) {
  float p = -0x1.d5581ap-10f;
  p = mad(p, v, 0x1.652948p-7f);
  p = mad(p, v, -0x1.fe581cp-6f);
  p = mad(p, v, 0x1.da8a34p-5f);
  p = mad(p, v, -0x1.5820f8p-4f);
  p = mad(p, v, 0x1.c092dep-4f);
  p = mad(p, v, -0x1.2420fap-3f);
  p = mad(p, v, 0x1.9991eap-3f);
  p = mad(p, v, -0x1.55553ep-2f);
  return p;
}

// sinh(x) = x + x^3 P(x^2), for x in [0, 1]. Relative error 2^-31.6.
INLINE float sinh_polynomial(float v) {
  float p = 0x1.756c1ep-19f;
  p = mad(p, v, 0x1.a022bcp-13f);
  p = mad(p, v, 0x1.1110ep-7f);
  p = mad(p, v, 0x1.555556p-3f);
  return p;
}

// tanh(x) = x + x^3 P(x^2), for x in [0, 0.625]. Relative error 2^-27.7.
INLINE float tanh_polynomial(float v) {
  float p = -0x1.7563e8p-8f;
  p = mad(p, v, 0x1.5208cap-6f);
  p = mad(p, v, -0x1.b83776p-5f);
  p = mad(p, v, 0x1.1106fep-3f);
  p = mad(p, v, -0x1.555532p-2f);
  return p;
}

// asinh(x) = x + x^3 P(x^2), for x in [0, 0.5]. Relative error 2^-29.6.
INLINE float asinh_polynomial(float v) {
  float p = -0x1.b18df2p-7f;
  p = mad(p, v, 0x1.cd7464p-6f);
  p = mad(p, v, -0x1.6b971cp-5f);
  p = mad(p, v, 0x1.3324fap-4f);
  p = mad(p, v, -0x1.555536p-3f);
  return p;
}

// atanh(x) = x + x^3 P(x^2), for x in [0, 0.5]. Relative error 2^-29.4.
INLINE float atanh_polynomial(float v) {
  float p = 0x1.693922p-3f;
  p = mad(p, v, 0x1.a6be3p-5f);
  p = mad(p, v, 0x1.e3ffcap-4f);
  p = mad(p, v, 0x1.234d9ap-3f);
  p = mad(p, v, 0x1.99a676p-3f);
  p = mad(p, v, 0x1.55554p-2f);
  return p;
}

// atanh(x) = x + x^3 P(x^2), for x in [0, 0.1716]. Relative error 2^-30.2.
INLINE float narrow_atanh_polynomial(float v) {
  float p = 0x1.31e096p-3f;
  p = mad(p, v, 0x1.995ed6p-3f);
  p = mad(p, v, 0x1.55557ap-2f);
  return p;
}

// erf(x) = x + x P(x^2), for x in [0, 1]. Relative error 2^-29.4.
INLINE float erf_polynomial(float v) {
  float p = 0x1.4771fcp-14f;
  p = mad(p, v, -0x1.a3515ep-11f);
  p = mad(p, v, 0x1.53f224p-8f);
  p = mad(p, v, -0x1.b7f71ap-6f);
  p = mad(p, v, 0x1.ce2ce6p-4f);
  p = mad(p, v, -0x1.81273ep-2f);
  p = mad(p, v, 0x1.06eba8p-3f);
  return p;
}

// exp(x^2) erfc(x) = u P(u - 1/4), where u = 1 / (x + 2), for x in [0.5, 10.2]. Relative error 2^-25.8.
INLINE float erfc_polynomial(float v) {
  float p = -0x1.cecadap+4f;
  p = mad(p, v, 0x1.a63bdep+3f);
  p = mad(p, v, 0x1.86104cp+3f);
  p = mad(p, v, -0x1.a83354p+2f);
  p = mad(p, v, -0x1.600d4cp+2f);
  p = mad(p, v, 0x1.2a8876p+1f);
  p = mad(p, v, 0x1.1e2d84p+2f);
  p = mad(p, v, 0x1.5fd386p+1f);
  p = mad(p, v, 0x1.058672p+0f);
  return p;
}

// 1 / gamma(1 + x) - 1 = x P(x), for x in [-0.5, 0.5]. Relative error 2^-26.4.
INLINE float gamma_polynomial(float v) {
  float p = -0x1.83fa0cp-15f;
  p = mad(p, v, -0x1.20243cp-10f);
  p = mad(p, v, 0x1.d3125ap-8f);
  p = mad(p, v, -0x1.3b9ea6p-7f);
  p = mad(p, v, -0x1.598f2p-5f);
  p = mad(p, v, 0x1.551264p-3f);
  p = mad(p, v, -0x1.581798p-5f);
  p = mad(p, v, -0x1.4fcf4p-1f);
  p = mad(p, v, 0x1.2788dp-1f);
  return p;
}
