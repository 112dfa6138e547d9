#include "tools/json_tree.h"

#include "base/number_text.h"
#include "json/json_keys.h"

/* The texts move while they grow, so nodes get their pointers at the end. Until then each node's
 * key and text simply follow those of the node before it. */
static void keep_text(json_tree *tree, instar_text text) {
    text_append_bytes(&tree->texts, text.data, text.length);
    text_append_bytes(&tree->texts, "", 1);
}

static void point_at_texts(json_tree *tree) {
    const char *next = tree->texts.data;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        json_node *node = &tree->nodes.items[i];
        node->key = next;
        node->text = node->key + strlen(node->key) + 1;
        next = node->text + strlen(node->text) + 1;
    }
}

static bool check_text(json_reader *reader, const json_token *token) {
    return memchr(token->text.data, 0, token->text.length) == NULL ||
           json_fail(reader, token->offset, "a string may not hold a zero character");
}

static bool read_value(json_tree *tree, json_reader *reader, const json_token *first);

static bool read_item(json_tree *tree, json_reader *reader, json_token *token, json_key_set *keys) {
    if (token->kind != JSON_KEY) {
        keep_text(tree, (instar_text){"", 0});
        return read_value(tree, reader, token);
    }
    keep_text(tree, token->text);
    return check_text(reader, token) && json_key_set_add(reader, keys, token) &&
           json_next(reader, token) && read_value(tree, reader, token);
}

static bool read_items(json_tree *tree, json_reader *reader, json_key_set *keys) {
    size_t container = tree->nodes.count - 1;
    size_t latest = container;
    for (json_token token; json_next(reader, &token);) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        if (tree->nodes.items[container].count++ > 0) {
            tree->nodes.items[latest].span = (uint32_t)(tree->nodes.count - latest);
        }
        latest = tree->nodes.count;
        if (!read_item(tree, reader, &token, keys)) {
            return false;
        }
    }
    return false;
}

/* The reader limits the depth, and with it this recursion. */
static bool read_value(json_tree *tree, json_reader *reader, const json_token *first) {
    if (tree->nodes.count == JSON_TREE_MAX_VALUES) {
        return json_fail(reader, first->offset, "there are more values than the limit, %d",
                         JSON_TREE_MAX_VALUES);
    }
    bool has_text = first->kind == JSON_STRING || first->kind == JSON_NUMBER;
    keep_text(tree, has_text ? first->text : (instar_text){"", 0});
    if (!ARRAY_PUSH(tree->texts.allocator, &tree->nodes, (json_node){.kind = first->kind}) ||
        tree->texts.failed) {
        return json_fail_out_of_memory(reader);
    }
    if (first->kind != JSON_OBJECT && first->kind != JSON_ARRAY) {
        return check_text(reader, first);
    }
    json_key_set keys = {0};
    bool is_read = read_items(tree, reader, &keys);
    json_key_set_free(&keys);
    return is_read;
}

const json_node *json_tree_parse(json_tree *tree, const instar_allocator *allocator,
                                 instar_text text, json_problem *problem) {
    *tree = (json_tree){.texts.allocator = allocator};
    json_reader *reader = json_reader_open(allocator, text.data, text.length);
    if (!reader) {
        *problem = (json_problem){.is_out_of_memory = true, .text = "out of memory"};
        return NULL;
    }
    json_token token;
    keep_text(tree, (instar_text){"", 0});
    bool is_read =
        json_next(reader, &token) && read_value(tree, reader, &token) && json_next(reader, &token);
    if (is_read) {
        point_at_texts(tree);
    } else {
        *problem = *json_reader_problem(reader);
    }
    json_reader_close(reader);
    return is_read ? tree->nodes.items : NULL;
}

void json_tree_free(json_tree *tree) {
    if (tree->texts.allocator) {
        ARRAY_FREE(tree->texts.allocator, &tree->nodes);
        text_buffer_free(&tree->texts);
    }
}

const json_node *json_member(const json_node *object, const char *key) {
    const json_node *member = json_is(object, JSON_OBJECT) ? json_first(object) : NULL;
    while (member && strcmp(member->key, key) != 0) {
        member = json_following(member);
    }
    return member;
}

const char *json_string_or(const json_node *node, const char *fallback) {
    return json_is(node, JSON_STRING) ? node->text : fallback;
}

bool json_bool_or(const json_node *node, bool fallback) {
    return json_is(node, JSON_TRUE) || (fallback && !json_is(node, JSON_FALSE));
}

double json_number_or(const json_node *node, double fallback) {
    double number = 0;
    bool is_number =
        json_is(node, JSON_NUMBER) && number_parse_double(node->text, strlen(node->text), &number);
    return is_number ? number : fallback;
}

uint64_t json_unsigned_or(const json_node *node, uint64_t fallback) {
    bool is_negative = false;
    uint64_t magnitude = 0;
    bool is_whole = json_is(node, JSON_NUMBER) &&
                    number_parse_integer(node->text, strlen(node->text), &is_negative, &magnitude);
    return is_whole && (!is_negative || magnitude == 0) ? magnitude : fallback;
}

void json_write_node(json_writer *writer, const json_node *node) {
    if (json_is(node, JSON_OBJECT)) {
        json_begin_object(writer);
        for (const json_node *item = json_first(node); item; item = json_following(item)) {
            json_write_key(writer, item->key);
            json_write_node(writer, item);
        }
        json_end_object(writer);
    } else if (json_is(node, JSON_ARRAY)) {
        json_begin_array(writer);
        for (const json_node *item = json_first(node); item; item = json_following(item)) {
            json_write_node(writer, item);
        }
        json_end_array(writer);
    } else if (json_is(node, JSON_STRING)) {
        json_write_string(writer, node->text);
    } else if (json_is(node, JSON_NUMBER)) {
        json_write_raw(writer, (instar_text){node->text, strlen(node->text)});
    } else if (json_is(node, JSON_TRUE) || json_is(node, JSON_FALSE)) {
        json_write_bool(writer, node->kind == JSON_TRUE);
    } else {
        json_write_null(writer);
    }
}
