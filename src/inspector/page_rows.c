/* The lines of the hierarchy that are in sight. The page says which objects are open, so nothing is
 * kept between calls, and a closed object costs the same however much is in it. */
#include "inspector/object_filter.h"
#include "inspector/page_tools.h"
#include "inspector/tree_walk.h"

#include <instar/object.h>
#include <instar/prefab.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ROWS = 512,
    MOST_ANCESTORS = 4096, /* of an object that is revealed */
};

typedef struct listing {
    tool_call *call;
    const object_table *objects;
    const pool *shapes;
    ARRAY(uint32_t) open; /* sorted */
    uint64_t first, count;
    uint64_t total; /* so far */
    uint32_t revealed;
    uint64_t revealed_row;
} listing;

static int compare_indices(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static bool is_open(const listing *list, uint32_t index) {
    return object_at(list->objects, index)->first_child != NO_INDEX && list->open.count > 0 &&
           bsearch(&index, list->open.items, list->open.count, sizeof index, compare_indices);
}

/* What is to be revealed has its ancestors opened too. */
static bool read_open_objects(listing *list) {
    instar_engine *engine = list->call->engine;
    const json_node *ids = tool_argument(list->call, "open");
    bool is_read = true;
    for (const json_node *id = json_first(ids); is_read && id; id = json_following(id)) {
        instar_object object = page_object(engine, id);
        is_read =
            object.id == 0 || ARRAY_PUSH(&engine->allocator, &list->open, handle_index(object.id));
    }
    uint32_t above = list->revealed;
    while (is_read && above != NO_INDEX && object_at(list->objects, above)->parent != NO_INDEX) {
        above = object_at(list->objects, above)->parent;
        is_read = ARRAY_PUSH(&engine->allocator, &list->open, above);
    }
    if (list->open.count > 1) {
        qsort(list->open.items, list->open.count, sizeof(uint32_t), compare_indices);
    }
    return is_read;
}

static bool is_scene_open(const listing *list, uint32_t scene) {
    if (list->revealed != NO_INDEX && object_at(list->objects, list->revealed)->scene == scene) {
        return true;
    }
    const json_node *each = json_first(tool_argument(list->call, "closed_scenes"));
    while (each && json_unsigned_or(each, NO_INDEX) != scene) {
        each = json_following(each);
    }
    return !each;
}

/* Counts a row, and says whether it is among those that were asked for. */
static bool take_row(listing *list) {
    return list->total++ - list->first < list->count;
}

static void put_shape(json_writer *json, const instar_shape *shape) {
    char color[sizeof "#rrggbb"];
    (void)snprintf(color, sizeof color, "#%06x", color_pack(shape->color) >> 8);
    json_put_string(json, "color", color);
    json_put_flag(json, "round", shape->kind == INSTAR_SHAPE_CIRCLE);
}

/* A search's results are flat, and have the depth zero. */
static void write_object(const listing *list, uint32_t index, size_t depth) {
    json_writer *json = list->call->result;
    const object_record *record = object_at(list->objects, index);
    const instar_shape *shape = row_of_object(list->shapes, index);
    instar_object object = object_handle(list->objects, index);
    json_begin_object(json);
    tool_put_identity(list->call, object);
    json_put_count(json, "depth", depth);
    json_put_flag(json, "children", depth > 0 && record->first_child != NO_INDEX);
    json_put_flag(json, "open", depth > 0 && is_open(list, index));
    json_put_flag(json, "inactive", !(record->flags & OBJECT_ACTIVE));
    json_put_flag(json, "prefab", instar_prefab_root(list->call->engine, object).id != 0);
    if (shape) {
        put_shape(json, shape);
    }
    json_end_object(json);
}

static void list_object(listing *list, uint32_t index, size_t depth) {
    if (index == list->revealed) {
        list->revealed_row = list->total;
    }
    if (take_row(list)) {
        write_object(list, index, depth);
    }
}

static void list_scene(listing *list, uint32_t scene) {
    const scene_record *record = &list->objects->scenes.items[scene];
    bool shows_objects = is_scene_open(list, scene);
    if (take_row(list)) {
        json_writer *json = list->call->result;
        json_begin_object(json);
        json_put_unsigned(json, "scene", scene);
        json_put_string(json, "name",
                        instar_scene_name(list->call->engine, scene_handle(list->objects, scene)));
        json_put_unsigned(json, "objects", record->object_count);
        json_put_flag(json, "children", record->object_count > 0);
        json_put_flag(json, "open", shows_objects);
        json_end_object(json);
    }
    size_t depth = 0;
    for (uint32_t index = shows_objects ? record->first_root : NO_INDEX; index != NO_INDEX;
         index = tree_walk_next(list->objects, index, is_open(list, index), &depth)) {
        list_object(list, index, depth + 1);
    }
}

static void list_matches(listing *list, uint32_t scene, const object_filter *filter) {
    size_t depth = 0;
    for (uint32_t index = list->objects->scenes.items[scene].first_root; index != NO_INDEX;
         index = tree_walk_next(list->objects, index, true, &depth)) {
        if (object_filter_accepts(filter, index)) {
            list_object(list, index, 0);
        }
    }
}

static void put_revealed(const listing *list) {
    json_writer *json = list->call->result;
    const object_record *record = object_at(list->objects, list->revealed);
    json_put_object(json, "revealed");
    json_put_unsigned(json, "row", list->revealed_row);
    json_put_unsigned(json, "scene", record->scene);
    json_put_array(json, "ancestors");
    for (size_t i = 0; i < MOST_ANCESTORS && record->parent != NO_INDEX; i++) {
        char id[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(list->objects->ids.items[record->parent], id);
        json_write_string(json, id);
        record = object_at(list->objects, record->parent);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_listing(listing *list) {
    json_writer *json = list->call->result;
    object_filter filter;
    object_filter_make(&filter, list->call->engine,
                       json_string_or(tool_argument(list->call, "search"), ""));
    json_put_array(json, "rows");
    for (uint32_t scene = 0; scene < list->objects->scenes.count; scene++) {
        if (stamp_tag(list->objects->scenes.items[scene].stamp) != TAG_SCENE) {
            continue;
        }
        if (filter.text[0] == '\0') {
            list_scene(list, scene);
        } else {
            list_matches(list, scene, &filter);
        }
    }
    json_end_array(json);
    json_put_unsigned(json, "first", list->first);
    json_put_unsigned(json, "total", list->total);
    json_put_unsigned(json, "objects", list->objects->live_count);
    if (list->revealed_row != UINT64_MAX) {
        put_revealed(list);
    }
}

bool page_rows(tool_call *call) {
    instar_engine *engine = call->engine;
    instar_object revealed = page_object(engine, tool_argument(call, "reveal"));
    uint64_t first = tool_count(call, "first", 0);
    uint64_t count = tool_count(call, "count", 0);
    listing list = {
        .call = call,
        .objects = &engine->objects,
        .shapes = pool_named(engine, INSTAR_SHAPE),
        .first = first < UINT32_MAX ? first : UINT32_MAX,
        .count = count < MOST_ROWS ? count : MOST_ROWS,
        .revealed = revealed.id != 0 ? handle_index(revealed.id) : NO_INDEX,
        .revealed_row = UINT64_MAX,
    };
    bool is_read = read_open_objects(&list);
    if (is_read) {
        write_listing(&list);
    }
    ARRAY_FREE(&engine->allocator, &list.open);
    return is_read || tool_fail_out_of_memory(call);
}
