#include "core/image_tree.h"

void image_node_attach(image_node *node, image_node *parent) {
    node->parent = parent;
    node->next_sibling = parent ? parent->first_child : NULL;
    if (parent) {
        parent->first_child = node;
    }
}

bool image_node_prune(image_node *node) {
    image_node *child = node->first_child;
    if (node->holders > 0 || (child && child->next_sibling)) {
        return false;
    }
    if (node->parent) {
        image_node **link = &node->parent->first_child;
        while (*link != node) {
            link = &(*link)->next_sibling;
        }
        *link = node->next_sibling;
    }
    if (child) {
        image_node_attach(child, node->parent);
    }
    return true;
}

const image_node *image_node_fork(const image_node *first, const image_node *second) {
    while (first && second && first != second) {
        if (first->serial > second->serial) {
            first = first->parent;
        } else {
            second = second->parent;
        }
    }
    return first == second ? first : NULL;
}
