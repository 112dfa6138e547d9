/* Overrides that match nothing in the prefab: it is missing, or has lost that part or component.
 * They stay with the instance as text, and apply again when what they were for comes back. */
#include "files/prefab_instance.h"

#include "files/content_write.h"

typedef struct keeping {
    expanding_instance *work;
    content kept;
    /* In play, what merely differs is the game's doing, and no designer's work. */
    bool keeps_all;
} keeping;

static bool is_worth_keeping(const keeping *keep, const content_component *component) {
    size_t field_count = component->row.layout->info.field_count;
    return component->role != ROLE_DROPPED &&
           (keep->keeps_all || component->is_unused ||
            (component->causes && memchr(component->causes, OVERRIDE_MARKED, field_count)));
}

static void count_unused(const keeping *keep, const content_object *entry,
                         const content_component *component) {
    expansion *run = keep->work->run;
    const instar_engine *engine = run->source->engine;
    if (keep->work->base->hash == PREFAB_MISSING ||
        (component && type_is_dormant(component->type)) || run->unused_count++ > 0) {
        return; /* those two have warnings of their own */
    }
    const char *prefab_name = instar_string_text(engine, keep->work->base->name);
    char part[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(entry->part, part);
    if (component) {
        refuse(&run->first_unused, INSTAR_ERROR_FILE,
               "the prefab \"%s\" has no %s there (a new component belongs under \"added\")",
               prefab_name, type_name(component->type));
    } else {
        refuse(&run->first_unused, INSTAR_ERROR_FILE, "the prefab \"%s\" has no part %s",
               prefab_name, part);
    }
}

/* `part` is NULL if the entry has no object. What it has of an object's own is in use otherwise. */
static bool keep_entry(keeping *keep, uint32_t position, const instance_part *part,
                       bool is_in_prefab) {
    const content *source = keep->work->run->source;
    content_object entry = source->objects.items[position];
    if (part) {
        entry.name_cause = entry.active_cause = entry.parent_cause = OVERRIDE_NONE;
        entry.id = entry.role == OBJECT_PART ? (instar_uuid){{0}} : entry.id;
        entry.parent = (instar_uuid){{0}};
    }
    bool is_good = content_add_object(&keep->kept, entry) != NULL;
    size_t before = keep->kept.components.count;
    for (uint32_t i = 0; is_good && i < entry.component_count; i++) {
        const content_component *component = content_component_of(source, position, i);
        bool is_used = part && part->is_used[i];
        if (!is_used && is_worth_keeping(keep, component)) {
            count_unused(keep, &entry, is_in_prefab ? component : NULL);
            is_good = content_copy_component(&keep->kept, source, component, NULL) != NULL;
        }
    }
    bool has_components = keep->kept.components.count > before;
    if (!is_good || entry.role == OBJECT_INSTANCE) {
        return is_good;
    }
    if (!has_components && (part || !(keep->keeps_all || entry.is_unused))) {
        keep->kept.objects.count--;
        return true;
    }
    if (!has_components) {
        count_unused(keep, &entry, NULL);
    }
    uint32_t last = (uint32_t)keep->kept.objects.count - 1;
    keep->kept.objects.items[last - 1].next_part = last;
    return true;
}

static bool keep_entries(keeping *keep) {
    const expanding_instance *work = keep->work;
    const prefab_version *base = work->base;
    bool is_good =
        keep_entry(keep, work->entry, &work->parts[base->root], base->hash != PREFAB_MISSING);
    /* Stand-ins are in the order of their entries. */
    uint32_t stand_in = (uint32_t)base->objects.objects.count;
    for (uint32_t at = instance_entry(work, work->entry)->next_part; is_good && at != 0;
         at = instance_entry(work, at)->next_part) {
        const content_object *entry = instance_entry(work, at);
        uint32_t part = content_find_object(&base->objects, entry->part);
        if (part != NO_INDEX && work->parts[part].entry == at) {
            is_good = work->parts[part].is_absent || keep_entry(keep, at, &work->parts[part], true);
        } else if (stand_in < work->count && work->parts[stand_in].entry == at) {
            is_good = keep_entry(keep, at, &work->parts[stand_in++], false);
        } else if (entry->role != OBJECT_DROPPED) {
            is_good = keep_entry(keep, at, NULL, false);
        }
    }
    return is_good;
}

bool instance_keep_unused(expanding_instance *work, instar_string *text) {
    instar_engine *engine = work->scratch.engine;
    keeping keep = {
        .work = work,
        .kept.engine = engine,
        .keeps_all = engine->mode == INSTAR_MODE_EDIT ||
                     instance_entry(work, work->entry)->version == PREFAB_LATEST,
    };
    bool is_good = keep_entries(&keep) || engine_out_of_memory(engine, "expand a prefab");
    if (is_good && (keep.kept.objects.count > 1 || keep.kept.components.count > 0)) {
        text_buffer written = {.allocator = &engine->allocator};
        reason why;
        is_good = (content_write_text(&keep.kept, &written, &why) &&
                   strings_intern(&engine->allocator, &engine->strings,
                                  (instar_text){written.data, written.length}, text, &why)) ||
                  engine_fail(engine, why.code, "cannot keep an instance's unused overrides: %s",
                              why.text);
        text_buffer_free(&written);
    }
    content_free(&keep.kept);
    return is_good;
}
