struct Pair {
  int first;
  global struct Pair *next;
};

int twice(global struct Pair *pair) {
  return 2 * pair->first;
}
