// An annotation of a symbol is a hint, unless it is in braces as decorations are.
// RUN: for clang in clang-14 clang-22; do $clang %opencl %s -o %t.bc && \
// RUN:   %translate %t.bc 2>&1 > /dev/null | FileCheck %s --implicit-check-not=warning || exit 1; done
// CHECK-DAG: warning: {{.*}} in @table: the annotation "{register:1}" is dropped
// CHECK-DAG: warning: {{.*}} in @stated: the annotation "{5607}" is dropped
global int table[4] __attribute__((annotate("{register:1}")));
__attribute__((annotate("{5607}"))) void stated(void) {}
__attribute__((annotate("the user's own"))) void plain(void) {}
