// Calls a kernel that was compiled for the host, with the arguments that runtime.py gives it.
#include <stdio.h>
#include <sys/time.h>

void run(unsigned long *checksum, void *first, void *second, void *constant, void *local);

static _Alignas(128) unsigned char buffers[4][1024];

int main(void) {
  // Nearly every program that ends at all does so within a millisecond.
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
  for (int buffer = 0; buffer < 4; buffer++)
    for (int index = 0; index < 1024; index++)
      buffers[buffer][index] = 37 * index + 11;
  unsigned long checksum = 0;
  run(&checksum, buffers[0], buffers[1], buffers[2], buffers[3]);
  printf("%lu\n", checksum);
}
