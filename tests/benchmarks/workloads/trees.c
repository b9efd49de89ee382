#include "harness.h"

#define COUNT 8000
static struct node {
    struct node *left, *right;
    uint32_t key;
} nodes[COUNT];

static struct node *insert(struct node *root, struct node *added) {
    if (!root) return added;
    if (added->key < root->key) root->left = insert(root->left, added);
    else root->right = insert(root->right, added);
    return root;
}

static uint32_t sum_in_order(const struct node *root, uint32_t sum) {
    return root ? sum_in_order(root->right, sum_in_order(root->left, sum) * 31 + root->key) : sum;
}

/* It is compiled with -O0, as students' programs often are. */
static uint32_t work(uint32_t checksum) {
    uint32_t state = checksum;
    struct node *root = 0;
    for (int i = 0; i < COUNT; i++) {
        nodes[i].left = nodes[i].right = 0;
        nodes[i].key = next_random(&state);
        root = insert(root, &nodes[i]);
    }
    return sum_in_order(root, checksum);
}
