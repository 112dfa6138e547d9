/* A whole JSON text in memory, for requests, whose members may come in any order. */
#ifndef INSTAR_TOOLS_JSON_TREE_H
#define INSTAR_TOOLS_JSON_TREE_H

#include "base/array.h"
#include "json/json_reader.h"
#include "json/json_writer.h"

enum {
    JSON_TREE_MAX_VALUES = 1 << 20,
};

/* A container's items follow it in memory. Every function here takes NULL for a missing value. */
typedef struct json_node {
    json_kind kind;
    uint32_t count;   /* of a container's items */
    uint32_t span;    /* nodes from this one to the next item of its container; zero in the last */
    const char *key;  /* empty unless it is a member of an object */
    const char *text; /* a string decoded, a number as written, and otherwise empty */
} json_node;

/* A zeroed one is empty. */
typedef struct json_tree {
    ARRAY(json_node) nodes;
    text_buffer texts;
} json_tree;

/* Returns the root, or NULL with the problem. Refuses duplicate keys and zero characters. Free the
 * tree in either case. */
const json_node *json_tree_parse(json_tree *tree, const instar_allocator *allocator,
                                 instar_text text, json_problem *problem);
void json_tree_free(json_tree *tree);

static inline const json_node *json_first(const json_node *container) {
    return container && container->count > 0 ? container + 1 : NULL;
}

static inline const json_node *json_following(const json_node *item) {
    return item && item->span > 0 ? item + item->span : NULL;
}

static inline bool json_is(const json_node *node, json_kind kind) {
    return node && node->kind == kind;
}

const json_node *json_member(const json_node *object, const char *key);

/* These give `fallback` if the node is of another kind, or does not fit. */
const char *json_string_or(const json_node *node, const char *fallback);
bool json_bool_or(const json_node *node, bool fallback);
double json_number_or(const json_node *node, double fallback);
uint64_t json_unsigned_or(const json_node *node, uint64_t fallback);

void json_write_node(json_writer *writer, const json_node *node);

#endif
