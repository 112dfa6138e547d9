/* The instance with just the chosen overrides is what the prefab is to be. That is given the
 * prefab's ids and the links of its own nested instances, and collapsed into the prefab's text. */
#include "files/content_copy.h"
#include "files/content_ids.h"
#include "files/content_read.h"
#include "files/content_write.h"
#include "files/override_list.h"
#include "files/prefab_collapse.h"
#include "files/prefab_expand.h"
#include "files/prefab_update.h"

static const char action[] = "apply an override";

typedef struct applying {
    instar_engine *engine;
    uint32_t root;
    instar_uuid root_id;
    const instar_override *chosen;
    content wanted;  /* flat, under the instance's ids */
    content present; /* flat: the prefab as it is, with links */
    id_map to_prefab;
} applying;

static bool drop_overrides(const applying *work, content *source, bool drops_chosen) {
    override_list list = {0};
    bool is_good = override_list_make(source, work->root, &list) &&
                   override_list_choose(work->engine, &list, work->root, work->chosen, action);
    if (is_good) {
        override_list_drop(source, &list, drops_chosen);
    }
    if (is_good && !drops_chosen) {
        override_list_spare_ids(source, &list, work->root);
    }
    ARRAY_FREE(&work->engine->allocator, &list);
    return is_good;
}

static bool expand_wanted(applying *work) {
    content source = {.engine = work->engine};
    bool is_good =
        content_collapse_subtree(&source, work->root) && drop_overrides(work, &source, false) &&
        content_expand((expansion){.source = &source, .omits_unparsed_overrides = true},
                       &work->wanted) &&
        (content_index_component_ids(&work->wanted) || engine_out_of_memory(work->engine, action));
    content_free(&source);
    return is_good;
}

static bool expand_present(applying *work, const prefab *found) {
    content source = {.engine = work->engine};
    bool is_good = content_read(&source, prefab_source(found)) &&
                   (content_ids_by_name(&source) || engine_out_of_memory(work->engine, action)) &&
                   content_expand((expansion){.source = &source}, &work->present);
    content_free(&source);
    return is_good;
}

/* NULL for an object that was added to the instance. */
static const prefab_link *link_of_part(const applying *work, uint32_t object) {
    const prefab_link *link = prefab_link_in(&work->wanted, object);
    return link && instar_uuid_equal(content_reference(&work->wanted, &link->instance),
                                     work->root_id)
               ? link
               : NULL;
}

static bool map_ids(applying *work) {
    if (!id_map_start(&work->to_prefab, &work->wanted)) {
        return false;
    }
    for (uint32_t i = 0; i < work->wanted.objects.count; i++) {
        const prefab_link *link = link_of_part(work, i);
        work->to_prefab.objects[i].id =
            link ? link->part : id_of_part(work->root_id, work->wanted.objects.items[i].id);
    }
    id_map_derive_components(&work->to_prefab);
    return true;
}

static bool add_to_prefab(const applying *work, content *flat, uint32_t position) {
    const content *wanted = &work->wanted;
    const component_type *link_type = prefab_link_type(work->engine);
    content_object object = wanted->objects.items[position];
    bool is_root = instar_uuid_equal(object.id, work->root_id);
    bool is_part = link_of_part(work, position) != NULL;
    object.id = work->to_prefab.objects[position].id;
    object.parent = is_root ? (instar_uuid){{0}} : id_map_find(&work->to_prefab, object.parent).id;
    bool is_good = content_add_object(flat, object) != NULL;
    for (uint32_t i = 0; is_good && i < object.component_count; i++) {
        const content_component *component = content_component_of(wanted, position, i);
        is_good = (is_part && component->type == link_type) ||
                  content_copy_component(flat, wanted, component, &work->to_prefab);
    }
    const content *present = &work->present;
    uint32_t link = content_find_component(
        present, is_part ? content_find_object(present, object.id) : NO_INDEX, link_type,
        (instar_uuid){{0}});
    return is_good &&
           (link == NO_INDEX ||
            content_copy_component(flat, present, &present->components.items[link], NULL));
}

static bool write_prefab(applying *work, text_buffer *text) {
    content flat = {.engine = work->engine};
    content source = {.engine = work->engine};
    bool is_good = map_ids(work);
    for (uint32_t i = 0; is_good && i < work->wanted.objects.count; i++) {
        is_good = add_to_prefab(work, &flat, i);
    }
    reason why;
    is_good = ((is_good && content_index(&flat)) || engine_out_of_memory(work->engine, action)) &&
              content_collapse(&flat, &source) &&
              (content_write_text(&source, text, &why) ||
               engine_fail(work->engine, why.code, "cannot %s: %s", action, why.text));
    content_free(&flat);
    content_free(&source);
    return is_good;
}

/* The instance loses what it has given, and the objects that it has given become its parts. */
static bool edit_instance(content *source, void *user) {
    const applying *work = user;
    if (!drop_overrides(work, source, true)) {
        return false;
    }
    uint32_t last = content_find_object(source, work->root_id);
    while (source->objects.items[last].next_part != 0) {
        last = source->objects.items[last].next_part;
    }
    for (uint32_t i = 0; i < work->wanted.objects.count; i++) {
        if (link_of_part(work, i)) {
            continue;
        }
        if (!content_add_object(source, (content_object){.id = work->wanted.objects.items[i].id,
                                                         .role = OBJECT_PART,
                                                         .part = work->to_prefab.objects[i].id})) {
            return engine_out_of_memory(work->engine, action);
        }
        source->objects.items[last].next_part = (uint32_t)source->objects.count - 1;
        last = (uint32_t)source->objects.count - 1;
    }
    return true;
}

bool instar_prefab_apply(instar_engine *engine, instar_object object,
                         const instar_override *override) {
    uint32_t root = instance_resolve(engine, object, action);
    const prefab *found =
        root != NO_INDEX && engine_check_idle(engine, action)
            ? prefab_require(engine,
                             instar_string_text(engine, prefab_link_of(engine, root)->prefab),
                             "apply an override to")
            : NULL;
    if (!found) {
        return false;
    }
    applying work = {engine,
                     root,
                     engine->objects.ids.items[root],
                     override,
                     {.engine = engine},
                     {.engine = engine},
                     {0}};
    text_buffer text = {.allocator = &engine->allocator};
    bool is_applied = expand_wanted(&work) && expand_present(&work, found) &&
                      write_prefab(&work, &text) &&
                      prefab_replace_with(engine, &(prefab_replacement){
                                                      .name = found->name,
                                                      .source.text = {text.data, text.length},
                                                      .saves = true,
                                                      .edit = edit_instance,
                                                      .user = &work,
                                                  });
    text_buffer_free(&text);
    id_map_free(&work.to_prefab);
    content_free(&work.wanted);
    content_free(&work.present);
    return is_applied;
}
