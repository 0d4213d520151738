typedef uint count_t;
typedef struct Node {
  int value;
  global struct Node *next;
} Node;

constant int weights[2] = {3, 5};

static int weigh(global const Node *node, count_t position) {
  int weight = weights[position & 1];
  return node->value * weight;
}

kernel void run(global int *out, global Node *nodes, count_t count) {
  for (count_t i = 0; i < count; i++)
    nodes[i] = (Node){i + 1, i + 1 < count ? &nodes[i + 1] : 0};
  int sum = 0;
  count_t seen = 0;
#pragma unroll 1
  for (global Node *at = nodes; at; at = at->next)
    sum += weigh(at, seen++);
  *out = sum;
}
