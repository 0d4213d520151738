struct Node {
  global struct Node *next;
  int value;
};

// Copies the values of the list to `out`, each times `factor`.
kernel void walk(global int *out, global struct Node *head, int factor) {
  for (global struct Node *node = head; node; node = node->next)
    *out++ = factor * node->value;
}
