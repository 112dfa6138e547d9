#include "core/schema_lineage.h"

#include "core/field.h"
#include "core/handle.h"
#include "core/was.h"

/* A field on its way back. */
typedef struct trace {
    const schema *layout;
    const instar_field_info *field;  /* NULL in a schema that lacks it */
    const instar_field_info *latest; /* the earliest so far that there was */
} trace;

void lineage_link(const instar_allocator *allocator, schema *previous, schema *next) {
    schema_free_presets(allocator, previous);
    previous->successor = schema_retain(next);
    next->predecessor = previous;
}

/* If it does, it keeps every schema between them alive. */
static bool leads_to(const schema *from, const schema *to) {
    while (from && from->successor != to) {
        from = from->successor;
    }
    return from != NULL;
}

schema *lineage_next_stop(const schema *from, schema *to) {
    schema *stop = to;
    uint64_t version_end = (uint64_t)to->info.version + 1;
    bool is_descendant = leads_to(from, to);
    for (schema *each = to; is_descendant && each != from; each = each->predecessor) {
        if (each->origin == SCHEMA_FROM_SCRIPT && each->migrate &&
            each->info.version > from->info.version && each->info.version < version_end) {
            stop = each;
            version_end = each->info.version;
        }
    }
    return stop;
}

static instar_text text_of(const char *name) {
    return instar_value_string(name).as.text;
}

/* The name wins over `was`, so that loading the same description again changes nothing. */
static const instar_field_info *find_source(const schema *from, const instar_field_info *to) {
    const instar_field_info *source = field_find(&from->info, text_of(to->name), NULL);
    was_walk walk = {.rest = to->was};
    for (instar_text name; !source && was_next(&walk, &name);) {
        source = field_find(&from->info, name, NULL);
    }
    return source;
}

static bool is_taken_over(const schema *next, const instar_field_info *field) {
    for (size_t i = 0; i < next->info.field_count; i++) {
        if (find_source(next->predecessor, &next->info.fields[i]) == field) {
            return true;
        }
    }
    return false;
}

/* False if the name belonged to another field before, so that this one is new. */
static bool step_back(trace *walk) {
    const schema *next = walk->layout;
    bool was_missing = !walk->field;
    walk->layout = next->predecessor;
    walk->field = find_source(walk->layout, walk->latest);
    walk->latest = walk->field ? walk->field : walk->latest;
    return !(was_missing && walk->field && is_taken_over(next, walk->field));
}

const instar_field_info *lineage_field(const schema *from, const schema *to,
                                       const instar_field_info *field) {
    if (!leads_to(from, to)) {
        return find_source(from, field);
    }
    trace walk = {to, field, field};
    while (walk.layout != from) {
        if (!step_back(&walk)) {
            return NULL;
        }
    }
    return walk.field;
}

static uint32_t find_member(const instar_field_info *from, const instar_enum_member *member) {
    uint32_t found = field_find_member(from, text_of(member->name));
    was_walk walk = {.rest = member->was};
    for (instar_text name; found == NO_INDEX && was_next(&walk, &name);) {
        found = field_find_member(from, name);
    }
    return found;
}

uint32_t lineage_member(const schema *from, const schema *to, const instar_field_info *field,
                        uint32_t member) {
    if (from->successor == to || !leads_to(from, to)) {
        return NO_INDEX;
    }
    const instar_enum_member *latest = &field->members[member];
    uint32_t found = NO_INDEX;
    for (trace walk = {to, field, field}; walk.layout != from && step_back(&walk);) {
        found = walk.field && walk.field->kind == INSTAR_ENUM ? find_member(walk.field, latest)
                                                              : NO_INDEX;
        latest = found != NO_INDEX ? &walk.field->members[found] : latest;
    }
    return found;
}
