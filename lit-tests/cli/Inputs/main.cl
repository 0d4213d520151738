struct Pair {
  int first;
  global struct Pair *next;
};

int twice(global struct Pair *pair);

kernel void run(global int *out, global struct Pair *pair) {
  *out = twice(pair) + 2;
}
