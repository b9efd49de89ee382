/* Walks off the end of a list. */
struct node { struct node *volatile next; volatile int value; };
struct node last = {0, 2}, first = {&last, 1};

int main(void)
{
    struct node *node = first.next;
#ifndef MENDED
    node = node->next;
#endif
    return node->value != 2; // expect: fault
}
