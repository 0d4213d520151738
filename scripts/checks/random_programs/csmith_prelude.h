// Stands in for csmith.h, both in OpenCL C and on the host.
#ifndef __OPENCL_C_VERSION__
#define kernel
#define global
#define constant
#define local
#endif

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX 9223372036854775807L
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#undef INT_MAX
#define INT_MAX INT32_MAX

// What Csmith's safe_math.h expects. Its floating-point half goes unused, and must only compile.
#define STATIC static inline
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <csmith/safe_math.h>

__attribute__((noinline)) static void mix(global uint64_t *sum, uint64_t value) {
  *sum = (*sum ^ *sum >> 29 ^ value) * 0x9e3779b97f4a7c15UL + 1;
}

#define transparent_crc(value, name, verbose) mix(checksum, value)
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(crc, verbose)
#define main(no_parameters) csmith_main(global uint64_t *checksum)
int main(void);

kernel void run(global uint64_t *out, global int *first, global int *second, constant int *third, local int *fourth) {
  *out = 1;
  csmith_main(out);
}
