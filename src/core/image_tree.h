/* Which world image came from which. An image's parent is the one that the world had last been
 * taken as or restored to, so a restore followed by other events starts a branch.
 *
 * A handle means the same thing in two branches only if it was minted before they forked. So an
 * image that nobody holds stays while it is a fork, and there are never more forks than images. */
#ifndef INSTAR_CORE_IMAGE_TREE_H
#define INSTAR_CORE_IMAGE_TREE_H

#include <instar/base.h>

typedef struct image_node {
    struct image_node *parent, *first_child, *next_sibling;
    uint64_t serial; /* higher than its parent's */
    uint32_t holders;
} image_node;

/* `parent` may be NULL. */
void image_node_attach(image_node *node, image_node *parent);

/* Takes the node out of the tree, unless it is held or is a fork. Its `parent` stays readable. */
bool image_node_prune(image_node *node);

/* The latest node that each of the two is or descends from. NULL if there is none. */
const image_node *image_node_fork(const image_node *first, const image_node *second);

#endif
