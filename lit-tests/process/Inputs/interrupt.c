/* Preloaded, this sends the signal $INTERRUPT to the process as soon as an unfinished output exists. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int fchmod(int descriptor, mode_t mode) {
  return kill(getpid(), atoi(getenv("INTERRUPT")));
}
