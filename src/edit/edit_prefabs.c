#include "edit/edit_prefabs.h"

#include "core/hierarchy.h"
#include "edit/edit_address.h"
#include "edit/editor_state.h"
#include "edit/subtree_ties.h"
#include "files/prefab_edit.h"
#include "files/scene_format.h"

#include <instar/object.h>

/* Needs reserved room, so that no part is left out of the transaction. */
static void adopt_instance(transaction *work, uint32_t root) {
    const instar_engine *engine = work->engine;
    for (uint32_t index = root; index != NO_INDEX;
         index = hierarchy_next(&engine->objects, index, root)) {
        transaction_adopt_object(work, index);
        for (instar_component component = {0};
             (component = component_after(engine, index, component)).id != 0;) {
            transaction_adopt_component(work, component);
        }
    }
}

static uint32_t spawn(edit_context *context, const instar_edit *edit, tree_place place) {
    transaction *work = context->work;
    instar_engine *engine = work->engine;
    prefab *found = prefab_require(engine, edit->prefab, "instantiate");
    const prefab_version *version = found ? prefab_latest(engine, found) : NULL;
    if (!version) {
        context->has_reported = true;
        return NO_INDEX;
    }
    size_t parts = version->objects.objects.count; /* each gets a link too */
    if (!transaction_reserve_objects(work, parts) ||
        !transaction_reserve_components(work, version->objects.components.count + parts)) {
        return NO_INDEX;
    }
    instar_object root =
        prefab_spawn(engine, version,
                     &(spawn_desc){.scene = scene_handle(&engine->objects, place.scene),
                                   .parent = object_handle(&engine->objects, place.parent),
                                   .id = edit_new_id(context, edit),
                                   .defers_hooks = true});
    context->has_reported = root.id == 0;
    return root.id != 0 ? handle_index(root.id) : NO_INDEX;
}

bool edit_instantiate(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    tree_place place;
    if (!edit->prefab) {
        return refuse(&work->why, INSTAR_ERROR_ARGUMENT, "`prefab` is not given");
    }
    uint32_t root = address_place(work, edit, work->engine->objects.active_scene, &place)
                        ? spawn(context, edit, place)
                        : NO_INDEX;
    if (root == NO_INDEX) {
        return false;
    }
    adopt_instance(work, root);
    edit_concerns_object(context, root);
    return transaction_move(work, root, place) && edit_give_name(context, edit, root);
}

static bool fits(const instar_override *override, const instar_override *wanted) {
    return override->object.id == wanted->object.id && override->type.id == wanted->type.id &&
           (instar_uuid_is_none(wanted->id) || instar_uuid_equal(override->id, wanted->id)) &&
           (!wanted->field || !override->field || strcmp(override->field, wanted->field) == 0);
}

/* Gives `wanted` the kind and the target of the first override that it fits. */
static bool find_override(transaction *work, instar_override *wanted) {
    instar_engine *engine = work->engine;
    size_t count = instar_prefab_overrides(engine, wanted->object, NULL, 0);
    instar_override *all = memory_allocate_zeroed(&engine->allocator, count, sizeof *all);
    if (!all) {
        return refuse_out_of_memory(&work->why);
    }
    instar_prefab_overrides(engine, wanted->object, all, count);
    size_t found = 0;
    while (found < count && !fits(&all[found], wanted)) {
        found++;
    }
    if (found < count) {
        wanted->kind = all[found].kind;
        wanted->id = all[found].id;
    }
    memory_free(&engine->allocator, all);
    return found < count ||
           refuse(&work->why, INSTAR_ERROR_REFUSED, "\"%s\" %s%s%s is as the prefab has it",
                  object_label(engine, handle_index(wanted->object.id)),
                  type_name(registry_lookup(&engine->types, wanted->type)),
                  wanted->field ? "." : "", wanted->field ? wanted->field : "");
}

/* By its key, since the override may be that the component has been removed. */
static bool address_key(transaction *work, const instar_edit *edit, component_key *key) {
    if (!instar_uuid_is_none(edit->component)) {
        instar_component component = address_component_by_id(work, edit->component);
        if (component.id != 0) {
            *key = component_key_of(work->engine, place_of_live(work->engine, component));
        }
        return component.id != 0;
    }
    const component_type *type = edit->type || edit->field ? address_type(work, edit->type) : NULL;
    *key = (component_key){edit->object, edit->target, type ? type->tag : 0};
    return type || (!edit->type && !edit->field);
}

bool edit_choose_override(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    instar_engine *engine = work->engine;
    component_key key = {0};
    uint32_t index =
        address_key(work, edit, &key) ? address_object(work, key.object, "object") : NO_INDEX;
    if (index == NO_INDEX) {
        return false;
    }
    const component_type *type = registry_type(&engine->types, key.tag);
    const instar_field_info *field =
        type && edit->field ? address_field(work, type, edit->field) : NULL;
    if (edit->field && !field) {
        return false;
    }
    instar_object object = object_handle(&engine->objects, index);
    *context->choice = (override_choice){
        .root = instar_prefab_root(engine, object),
        .is_whole_instance = !type,
        .override = {.object = object,
                     .type = type_with_tag(&engine->types, key.tag),
                     .field = field ? field->name : NULL,
                     .id = key.target},
    };
    edit_concerns_object(context, index);
    if (context->choice->root.id == 0) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED, "\"%s\" is no part of a prefab's instance",
                      object_label(engine, index));
    }
    return !type || find_override(work, &context->choice->override);
}

static bool locate_prefab(instar_editor *editor, const char *action, const char *name,
                          project_path *file) {
    static const char *const endings[] = {".prefab.json", NULL};
    char path[PLATFORM_PATH_SIZE];
    (void)snprintf(path, sizeof path, "prefabs/%s.prefab.json", name);
    return editor_locate(editor, action, path, endings, file);
}

bool edit_check_prefab_file(instar_editor *editor, const char *action, const char *name) {
    project_path file = {0};
    if (!editor->desc.project) {
        return true;
    }
    if (!locate_prefab(editor, action, name, &file)) {
        return false;
    }
    instar_text loaded = instar_prefab_text(editor->engine, name);
    if (!loaded.data || !file.exists) {
        return loaded.data != NULL;
    }
    text_buffer text = {.allocator = &editor->engine->allocator};
    platform_error error = {.text =
                                "the file has changed on disk, and holds what has not been loaded"};
    bool is_same = platform_read_file(file.real, SCENE_MAX_BYTES, &text, &error) &&
                   text.length == loaded.length &&
                   memcmp(text_buffer_text(&text), loaded.data, loaded.length) == 0;
    text_buffer_free(&text);
    return is_same || editor_fail_at_file(editor, action, file.name, &error);
}

bool edit_end_override(instar_editor *editor, instar_edit_action action,
                       const override_choice *choice, const char *label) {
    instar_engine *engine = editor->engine;
    const char *phrase = edit_action_phrase(action);
    undo_stack *edits = editor_current_edits(editor);
    const instar_override *override = choice->is_whole_instance ? NULL : &choice->override;
    const char *name =
        action == INSTAR_EDIT_APPLY ? instar_prefab_name(engine, choice->root) : NULL;
    if (name && (!editor_check_editing(editor, phrase) ||
                 !edit_check_prefab_file(editor, "apply an override to", name))) {
        return false;
    }
    undo_step ties = {0};
    if (!undo_stack_reserve(edits) ||
        !subtree_find_ties(engine, handle_index(choice->root.id), &ties)) {
        return engine_out_of_memory(engine, phrase);
    }
    instance_step *step = instance_step_begin(engine, instar_object_id(engine, choice->root), name);
    if (!step ||
        !(name ? instar_prefab_apply : instar_prefab_revert)(engine, choice->root, override)) {
        instance_step_destroy(engine, step);
        undo_step_free(engine, &ties);
        return false;
    }
    instance_step_end(engine, step);
    undo_stack_add_instance(edits, step, ties, label);
    return true;
}

bool instar_editor_save_prefab(instar_editor *editor, instar_uuid object, const char *name,
                               uint32_t flags) {
    static const char action[] = "save the prefab";
    project_path file = {0};
    if (!editor_enter(editor, action) || !editor_check_editing(editor, action) ||
        !engine_check_pointer(editor->engine, name, action, "name") ||
        !locate_prefab(editor, action, name, &file)) {
        return false;
    }
    instar_engine *engine = editor->engine;
    if (file.exists && !(flags & INSTAR_FILE_OVERWRITE)) {
        return engine_fail(
            engine, INSTAR_ERROR_REFUSED,
            "cannot %s \"%s\": there is such a file already; ask to overwrite it, or "
            "save under another name",
            action, file.name);
    }
    transaction look = {.engine = engine};
    uint32_t root = address_object(&look, object, "object");
    if (root == NO_INDEX) {
        return editor_fail(editor, action, &look.why);
    }
    text_buffer text = {.allocator = &engine->allocator};
    bool is_saved = prefab_text_from_object(engine, object_handle(&engine->objects, root), &text) &&
                    prefab_replace(engine, name, (instar_text){text.data, text.length});
    text_buffer_free(&text);
    editor->revision += is_saved;
    return is_saved;
}
