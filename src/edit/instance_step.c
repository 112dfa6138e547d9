#include "edit/instance_step.h"

#include "base/hash.h"
#include "files/prefab_edit.h"

#include <instar/object.h>

static instar_text text_of(const text_buffer *buffer) {
    return (instar_text){buffer->data, buffer->length};
}

static uint64_t prefab_hash(instar_engine *engine, const char *name) {
    instar_text text = instar_prefab_text(engine, name);
    return text.data ? hash_bytes(text.data, text.length, 0) : 0;
}

static bool note_prefab(instar_engine *engine, instance_step *step, const char *name) {
    instar_text text = instar_prefab_text(engine, name);
    if (!text.data) {
        return false;
    }
    text_append_bytes(&step->prefab, text.data, text.length);
    step->prefab_name = memory_duplicate_text(&engine->allocator, name, strlen(name));
    return (step->prefab_name && !step->prefab.failed) ||
           engine_out_of_memory(engine, "make an undo step");
}

instance_step *instance_step_begin(instar_engine *engine, instar_uuid root,
                                   const char *prefab_name) {
    const instar_allocator *allocator = &engine->allocator;
    instance_step empty = {root, .instance.allocator = allocator, .prefab.allocator = allocator};
    instance_step *step = memory_duplicate(allocator, &empty, sizeof empty);
    if (!step) {
        engine_out_of_memory(engine, "make an undo step");
        return NULL;
    }
    instar_object object = instar_object_from_id(engine, root);
    if ((object.id != 0 && !prefab_text_from_object(engine, object, &step->instance)) ||
        (prefab_name && !note_prefab(engine, step, prefab_name))) {
        instance_step_destroy(engine, step);
        return NULL;
    }
    return step;
}

void instance_step_end(instar_engine *engine, instance_step *step) {
    step->later_prefab_hash = step->prefab_name ? prefab_hash(engine, step->prefab_name) : 0;
}

void instance_step_destroy(instar_engine *engine, instance_step *step) {
    if (step) {
        text_buffer_free(&step->instance);
        text_buffer_free(&step->prefab);
        memory_free(&engine->allocator, step->prefab_name);
        memory_free(&engine->allocator, step);
    }
}

size_t instance_step_size(const instance_step *step) {
    return step ? sizeof *step + step->instance.capacity + step->prefab.capacity : 0;
}

static bool restore_prefab(instar_engine *engine, const instance_step *step) {
    return !step->prefab_name || prefab_replace(engine, step->prefab_name, text_of(&step->prefab));
}

static bool restore_instance(instar_engine *engine, const instance_step *step) {
    instar_object root = instar_object_from_id(engine, step->root);
    return root.id == 0 || step->instance.length == 0 ||
           prefab_restore_object(engine, root, text_of(&step->instance));
}

instance_step *instance_step_revert(instar_engine *engine, const instance_step *step) {
    if (step->prefab_name && prefab_hash(engine, step->prefab_name) != step->later_prefab_hash) {
        engine_fail(engine, INSTAR_ERROR_REFUSED,
                    "cannot put back the prefab \"%s\": it has changed since, and that would be "
                    "lost",
                    step->prefab_name);
        return NULL;
    }
    instance_step *inverse = instance_step_begin(engine, step->root, step->prefab_name);
    bool has_prefab = inverse && restore_prefab(engine, step);
    if (has_prefab && restore_instance(engine, step)) {
        instance_step_end(engine, inverse);
        return inverse;
    }
    if (has_prefab) {
        restore_prefab(engine, inverse);
    }
    instance_step_destroy(engine, inverse);
    return NULL;
}
