struct Pair { int count; global float *values; };
kernel void sum(global struct Pair *pair, global float *out) {
  float total = 0;
  for (int i = 0; i < pair->count; i++)
    total += pair->values[i];
  *out = total;
}
