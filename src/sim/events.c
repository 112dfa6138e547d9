#include "sim/events.h"

#include "core/collection.h"
#include "core/engine.h"
#include "sim/players.h"
#include "sim/sim.h"

static event_table *events_of(const instar_engine *engine) {
    return &sim_of(engine)->events;
}

/* Half way round from that of the types, so that neither passes for the other. */
static uint32_t id_base(const instar_engine *engine) {
    return numbered_id_base(engine_salt(engine) + LAST_GENERATION / 2);
}

static const char *name_of(const event_table *events, uint32_t id) {
    return events->types.items[id - 1].layout->info.name;
}

/* Those that are no longer defined are found too. Zero if there is none. */
static uint32_t find_id(const event_table *events, const char *name) {
    for (uint32_t id = 1; id <= events->types.count; id++) {
        if (strcmp(name_of(events, id), name) == 0) {
            return id;
        }
    }
    return 0;
}

/* "game.enemy_died" gives "OnEnemyDied". The name and the method have passed name_check. */
static void write_method(const event_change *change, char method[EVENT_METHOD_SIZE]) {
    if (change->method) {
        memcpy(method, change->method, strlen(change->method) + 1);
        return;
    }
    const char *last_dot = strrchr(change->name, '.');
    size_t length = 0;
    method[length++] = 'O';
    method[length++] = 'n';
    bool starts_word = true;
    for (const char *at = last_dot ? last_dot + 1 : change->name; *at != 0; at++) {
        bool is_separator = strchr("_-/: ", *at) != NULL;
        bool is_raised = starts_word && *at >= 'a' && *at <= 'z';
        if (!is_separator) {
            method[length++] = (char)(is_raised ? *at - 'a' + 'A' : *at);
        }
        starts_word = is_separator;
    }
    method[length] = 0;
}

static bool refuse_method(const char *method, const char *user, reason *why) {
    return refuse(why, INSTAR_ERROR_REFUSED,
                  "its handlers would be named %s, as those of \"%s\" are; give it a `method` of "
                  "its own",
                  method, user);
}

/* An event's name and method as they will be. */
typedef struct claim {
    const char *name;
    char method[EVENT_METHOD_SIZE];
} claim;

static bool check_claim(const claim *claims, size_t position, reason *why) {
    const char *method = claims[position].method;
    if (strcmp(method, "new") == 0 || strcmp(method, "init") == 0) {
        return refuse(why, INSTAR_ERROR_REFUSED,
                      "its handlers would be named %s, which is a class's constructor", method);
    }
    for (size_t i = 0; i < CALLBACK_COUNT; i++) {
        if (strcmp(method, callback_names[i]) == 0) {
            return refuse(why, INSTAR_ERROR_REFUSED,
                          "its handlers would be named %s, which is a callback; give it a `method` "
                          "of its own",
                          method);
        }
    }
    for (size_t i = 0; i < position; i++) {
        if (strcmp(method, claims[i].method) == 0) {
            return refuse_method(method, claims[i].name, why);
        }
    }
    return true;
}

static bool is_changed(const char *name, const event_change *changes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(changes[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_origin(const event_table *events, const event_change *change, reason *why) {
    uint32_t id = find_id(events, change->name);
    const event_type *known = id != 0 ? &events->types.items[id - 1] : NULL;
    return !known || !known->is_defined || known->layout->origin == change->layout->origin ||
           refuse(why, INSTAR_ERROR_REFUSED, "it is already defined by %s",
                  known->layout->origin == SCHEMA_FROM_SCRIPT ? "a script" : "the host, in C");
}

static bool check_changes(const event_table *events, const event_change *changes, size_t count,
                          claim *claims, size_t *failed, reason *why) {
    size_t claimed = 0;
    size_t total = events->types.count;
    for (size_t i = 0; i < events->types.count; i++) {
        const event_type *kept = &events->types.items[i];
        if (kept->is_defined && !is_changed(kept->layout->info.name, changes, count)) {
            claims[claimed].name = kept->layout->info.name;
            memcpy(claims[claimed++].method, kept->method, sizeof kept->method);
        }
    }
    for (*failed = 0; *failed < count; ++*failed) {
        const event_change *change = &changes[*failed];
        if (!change->layout) {
            continue;
        }
        if (find_id(events, change->name) == 0 && ++total > INSTAR_MAX_EVENTS) {
            return refuse(why, INSTAR_ERROR_LIMIT, "there are %d events, which is the limit",
                          INSTAR_MAX_EVENTS);
        }
        if (change->method && !name_check(change->method, "its `method`", why)) {
            return false;
        }
        if ((unsigned)change->route > INSTAR_EVENT_TO_CLIENTS) {
            return refuse(why, INSTAR_ERROR_ARGUMENT, "its `route` is no instar_event_route");
        }
        claims[claimed].name = change->name;
        write_method(change, claims[claimed].method);
        if (!check_origin(events, change, why) || !check_claim(claims, claimed++, why)) {
            return false;
        }
    }
    return true;
}

bool events_prepare(instar_engine *engine, const event_change *changes, size_t count,
                    size_t *failed, reason *why) {
    *failed = 0;
    if (count == 0) {
        return true;
    }
    event_table *events = events_of(engine);
    size_t most = events->types.count + count;
    claim *claims = memory_allocate(&engine->allocator, most * sizeof *claims);
    bool is_ready = claims && ARRAY_RESERVE(&engine->allocator, &events->types, most) &&
                            ARRAY_RESERVE(&engine->allocator, &events->by_name, most)
                        ? check_changes(events, changes, count, claims, failed, why)
                        : refuse_out_of_memory(why);
    memory_free(&engine->allocator, claims);
    return is_ready;
}

/* Where the name is among the defined ones, or would be. */
static size_t place_by_name(const event_table *events, const char *name) {
    size_t low = 0;
    for (size_t high = events->by_name.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(name_of(events, events->by_name.items[middle]), name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void set_defined(event_table *events, uint32_t id, bool is_defined) {
    if (events->types.items[id - 1].is_defined == is_defined) {
        return;
    }
    events->types.items[id - 1].is_defined = is_defined;
    size_t place = place_by_name(events, name_of(events, id));
    uint32_t *entry = &events->by_name.items[place];
    if (is_defined) {
        memmove(entry + 1, entry, (events->by_name.count++ - place) * sizeof *entry);
        *entry = id;
    } else {
        memmove(entry, entry + 1, (--events->by_name.count - place) * sizeof *entry);
    }
}

void events_commit(instar_engine *engine, const event_change *changes, size_t count) {
    event_table *events = events_of(engine);
    for (const event_change *change = changes; change < changes + count; change++) {
        uint32_t id = find_id(events, change->name);
        if (change->layout) {
            if (id == 0) {
                id = (uint32_t)++events->types.count;
                events->types.items[id - 1] = (event_type){0};
            }
            event_type *type = &events->types.items[id - 1];
            schema_release(&engine->allocator, type->layout);
            type->layout = schema_retain(change->layout);
            type->route = change->route;
            write_method(change, type->method);
        }
        if (id != 0) {
            set_defined(events, id, change->layout != NULL);
        }
    }
}

instar_event instar_event_register(instar_engine *engine, const instar_event_desc *desc) {
    static const char action[] = "define an event";
    if (!engine_check_idle(engine, action) || !ENGINE_CHECK_DESC(engine, desc, action)) {
        return (instar_event){0};
    }
    instar_schema_desc fields = {.name = desc->name,
                                 .fields = desc->fields,
                                 .field_count = desc->field_count,
                                 .description = desc->description};
    reason why;
    size_t failed = 0;
    event_change change = {desc->name,
                           schema_create(engine, &fields, SCHEMA_FROM_DESCRIPTION, &why),
                           desc->method, desc->route};
    bool is_ready = change.layout && events_prepare(engine, &change, 1, &failed, &why);
    instar_event event = {0};
    if (is_ready) {
        events_commit(engine, &change, 1);
        event = instar_event_find(engine, change.layout->info.name);
    } else {
        engine_fail(engine, why.code, "cannot define the event \"%.*s\": %s",
                    QUOTED_TEXT(instar_value_string(desc->name).as.text), why.text);
    }
    schema_release(&engine->allocator, change.layout);
    return event;
}

instar_event instar_event_find(const instar_engine *engine, const char *name) {
    if (!engine || !name) {
        return (instar_event){0};
    }
    instar_event event = instar_event_at(engine, place_by_name(events_of(engine), name));
    bool matches = event.id != 0 &&
                   strcmp(name_of(events_of(engine), numbered_id_number(event.id)), name) == 0;
    return matches ? event : (instar_event){0};
}

size_t instar_event_count(const instar_engine *engine) {
    return engine ? events_of(engine)->by_name.count : 0;
}

instar_event instar_event_at(const instar_engine *engine, size_t index) {
    bool exists = index < instar_event_count(engine);
    return (instar_event){exists ? id_base(engine) + events_of(engine)->by_name.items[index] : 0};
}

event_type *event_lookup(const instar_engine *engine, instar_event event) {
    uint32_t position = event.id - id_base(engine) - 1;
    const event_table *events = events_of(engine);
    return position < events->types.count ? &events->types.items[position] : NULL;
}

event_type *event_resolve(instar_engine *engine, instar_event event, const char *action) {
    event_type *type = engine ? event_lookup(engine, event) : NULL;
    if (!type) {
        engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: the event is %s", action,
                    event.id == 0 ? "none" : "not one of this engine's");
        return NULL;
    }
    if (!type->is_defined) {
        engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: no script defines \"%s\" any more",
                    action, type->layout->info.name);
        return NULL;
    }
    return type;
}

const instar_schema_info *instar_event_schema(instar_engine *engine, instar_event event) {
    const event_type *type = event_resolve(engine, event, "read an event's schema");
    return type ? &type->layout->info : NULL;
}

const char *instar_event_method(instar_engine *engine, instar_event event) {
    const event_type *type = event_resolve(engine, event, "read an event's method");
    return type ? type->method : NULL;
}

void events_mark(instar_engine *engine) {
    const event_table *events = events_of(engine);
    for (size_t i = 0; i < events->types.count; i++) {
        collection_mark_schema(engine, events->types.items[i].layout);
    }
    const network_role *role = &players_of(engine)->role;
    if (role->mark) {
        role->mark(role->user);
    }
}

void event_table_free(const instar_allocator *allocator, event_table *events) {
    for (size_t i = 0; i < events->types.count; i++) {
        event_type *type = &events->types.items[i];
        for (size_t j = 0; j < type->listeners.count; j++) {
            memory_free(allocator, (char *)type->listeners.items[j].desc.name);
        }
        ARRAY_FREE(allocator, &type->listeners);
        schema_release(allocator, type->layout);
    }
    ARRAY_FREE(allocator, &events->types);
    ARRAY_FREE(allocator, &events->by_name);
}
