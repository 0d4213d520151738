// Two structs that point to each other, an array of pointers, and a pointer to a pointer.
struct Tree;

struct Branch {
  global struct Branch *child[2];
  global struct Tree *owner;
  int key;
};

struct Tree {
  global struct Branch *root;
  int size;
};

__attribute__((noinline)) static void insert(global struct Tree *tree, global struct Branch *branch, int key) {
  global struct Branch *global *link = &tree->root;
  while (*link)
    link = &(*link)->child[key > (*link)->key];
  branch->child[0] = branch->child[1] = 0;
  branch->owner = tree;
  branch->key = key;
  *link = branch;
  tree->size++;
}

// Builds a search tree of up to 16 keys and walks it in order: `out` gets the sorted keys, then their number.
kernel void sort(global int *out, global const int *keys, global struct Tree *tree, global struct Branch *branches,
                 int count) {
  tree->root = 0;
  tree->size = 0;
  for (int i = 0; i < count; i++)
    insert(tree, &branches[i], keys[i]);

  global struct Branch *path[16];
  int depth = 0;
  for (global struct Branch *at = tree->root; at || depth;) {
    if (at) {
      path[depth++] = at;
      at = at->child[0];
    } else {
      at = path[--depth];
      *out++ = at->key;
      at = at->child[1];
    }
  }
  *out = tree->root->owner->size;
}
