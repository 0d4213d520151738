// Variadic functions, as three versions of clang write them for C.
// RUN: clang-14 -x c --target=spir64 -O0 -c -emit-llvm %s -o %t.14.bc
// RUN: clang-19 -x c --target=spir64 -O2 -g -c -emit-llvm %s -o %t.19.bc
// RUN: clang-22 -x c --target=spir64 -O2 -c -emit-llvm %s -o %t.22.bc
// RUN: for v in 14 19 22; do %translate %t.$v.bc %S/Inputs/call-compute.ll --driver mesa > /dev/null && cp %t.spv %t.$v.spv; done
// RUN: for v in 14 19 22; do %vulkan %t.$v.bc %S/Inputs/call-compute.ll --strip-debug > /dev/null && cp %t.vk.spv %t.$v.vk.spv; done
// RUN: run-kernel %t.{14,19,22}{,.vk}.spv --kernel run out:i64[4] | FileCheck %s
// CHECK-COUNT-3: run[0]: 7654321 7654321 0 60

struct Wide { char tag; long number; };

static long digits(const char *kinds, __builtin_va_list list) {
  long sum = 0;
  for (long scale = 1; *kinds; kinds++, scale *= 10) {
    switch (*kinds) {
    case 'i': sum += scale * __builtin_va_arg(list, int); break;
    case 'l': sum += scale * __builtin_va_arg(list, long); break;
    case 'd': sum += scale * (long)__builtin_va_arg(list, double); break;
    case 'p': sum += scale * *__builtin_va_arg(list, int *); break;
    case 's': sum += scale * __builtin_va_arg(list, struct Wide).number; break;
    }
  }
  return sum;
}

__attribute__((noinline)) static long read_twice(long *again, const char *kinds, ...) {
  __builtin_va_list list, copy;
  __builtin_va_start(list, kinds);
  __builtin_va_copy(copy, list);
  long first = digits(kinds, list);
  *again = digits(kinds, copy);
  __builtin_va_end(copy);
  __builtin_va_end(list);
  return first;
}

long compute(int which) {
  char kinds[8];
  kinds[0] = 'i', kinds[1] = 'l', kinds[2] = 'i', kinds[3] = 'd', kinds[4] = 'p', kinds[5] = 's', kinds[6] = 'i';
  kinds[7] = 0;
  int five = 5;
  struct Wide six;
  six.tag = 0, six.number = 6;
  long again, first = read_twice(&again, kinds, 1, 2L, (char)3, 4.0f, &five, six, 7);
  if (which < 2)
    return which ? again : first;
  if (which == 2)
    return read_twice(&again, kinds + 7);
  long sum = 0;
  for (int round = 1; round <= which; round++)
    sum += read_twice(&again, kinds + 6, 10 * round);
  return sum;
}
