// A struct that points to itself.
struct Node {
  int value;
  global struct Node *next;
};

__attribute__((noinline)) static global struct Node *push(global struct Node *node, global struct Node *head, int value) {
  node->value = value;
  node->next = head;
  return node;
}

// Pushes each value onto a list made in `nodes`, then walks it: `out` gets the values in reverse.
kernel void reverse(global int *out, global const int *values, global struct Node *nodes, int count) {
  global struct Node *head = 0;
  for (int i = 0; i < count; i++)
    head = push(&nodes[i], head, values[i]);
  for (global struct Node *node = head; node; node = node->next)
    *out++ = node->value;
}
