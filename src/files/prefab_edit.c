#include "files/prefab_edit.h"

#include "core/loans.h"
#include "files/content_ids.h"
#include "files/content_read.h"
#include "files/content_write.h"
#include "files/prefab_collapse.h"
#include "files/prefab_update.h"

bool prefab_text_from_object(instar_engine *engine, instar_object object, text_buffer *text) {
    static const char action[] = "make a prefab";
    if (!object_resolve(engine, object, action)) {
        return false;
    }
    loans_write_back_all(engine);
    content source = {.engine = engine};
    bool is_written = content_collapse_subtree(&source, handle_index(object.id));
    if (is_written) {
        reason why;
        source.objects.items[0].parent = (instar_uuid){{0}};
        is_written = content_write_text(&source, text, &why) ||
                     engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
    }
    content_free(&source);
    return is_written;
}

static bool replace_source(content *source, instar_text text, const char *action) {
    content_object present = source->objects.items[0];
    content_free(source);
    if (!content_read(source, (instar_scene_source){"an object's earlier state", text})) {
        return false;
    }
    if (source->objects.count == 0 || !instar_uuid_equal(source->objects.items[0].id, present.id)) {
        return engine_fail(source->engine, INSTAR_ERROR_ARGUMENT,
                           "cannot %s: the text is of another object", action);
    }
    source->objects.items[0].parent = present.parent;
    return content_ids_by_name(source) || engine_out_of_memory(source->engine, action);
}

bool prefab_restore_object(instar_engine *engine, instar_object object, instar_text text) {
    static const char action[] = "restore an object";
    if (!object_resolve(engine, object, action) || !engine_check_idle(engine, action)) {
        return false;
    }
    instance_update update;
    bool is_ready = instance_update_begin(&update, engine, handle_index(object.id)) &&
                    replace_source(&update.source, text, action) &&
                    instance_update_prepare(&update, action);
    instance_update_end(&update, is_ready);
    return is_ready;
}

bool prefab_replace(instar_engine *engine, const char *name, instar_text text) {
    return prefab_replace_with(
        engine, &(prefab_replacement){.name = name, .source.text = text, .saves = true});
}
