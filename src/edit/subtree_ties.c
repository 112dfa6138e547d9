#include "edit/subtree_ties.h"

#include "edit/transaction.h"
#include "files/prefab_link.h"

#include <instar/object.h>

/* `root` is NO_INDEX if the text brings nothing back. */
static bool is_within(const transaction *work, uint32_t index, uint32_t root) {
    return root != NO_INDEX && tree_is_within(&work->engine->objects, index, root);
}

/* A part that has been moved out of its instance keeps its link, to be a part again if the move is
 * undone. No text has that link. */
static bool is_in_text(const transaction *work, const component_key *key, uint32_t root) {
    uint32_t owner = transaction_find_object(work, key->object);
    return is_within(work, owner, root) && (key->tag != prefab_link_type(work->engine)->tag ||
                                            prefab_root_of(work->engine, owner) != NO_INDEX);
}

static uint32_t first_leaf(const object_table *objects, uint32_t index) {
    while (index != NO_INDEX && object_at(objects, index)->first_child != NO_INDEX) {
        index = object_at(objects, index)->first_child;
    }
    return index;
}

/* Children go first, so that an undo finds each one's parent and next sibling there already. */
static void note_marked(transaction *work, uint32_t first_root, uint32_t root) {
    object_table *objects = &work->engine->objects;
    for (uint32_t index = first_leaf(objects, first_root); index != NO_INDEX;) {
        const object_record *record = object_at(objects, index);
        uint32_t next = record->next_sibling != NO_INDEX ? first_leaf(objects, record->next_sibling)
                                                         : record->parent;
        if (record->flags & OBJECT_LEAVING) {
            object_event event =
                is_within(work, index, root) ? OBJECT_WAS_MOVED : OBJECT_WAS_DELETED;
            object_write(objects, index)->flags &= (uint16_t)~OBJECT_LEAVING;
            work->step.objects.items[work->step.objects.count++] =
                object_change_of(work->engine, event, index);
        }
        index = next;
    }
}

/* Only some objects may really go, so each needs the place that it has while all are there. Those
 * within need it too: a text does not say how parts and added objects are mixed. */
static void note_places(transaction *work, uint32_t root) {
    object_table *objects = &work->engine->objects;
    for (size_t i = 0; i < work->step.objects.count; i++) {
        uint32_t index = transaction_find_object(work, work->step.objects.items[i].id);
        if (index != root) {
            object_write(objects, index)->flags |= OBJECT_LEAVING;
        }
    }
    work->step.objects.count = 0;
    for (instar_scene scene = {0}; (scene = instar_scene_next(work->engine, scene)).id != 0;) {
        note_marked(work, scene_lookup(objects, scene)->first_root, root);
    }
}

bool subtree_find_ties(instar_engine *engine, uint32_t root, undo_step *ties) {
    transaction work;
    transaction_begin(&work, engine);
    if (!transaction_delete_object(&work, root) || !transaction_prepare(&work)) {
        transaction_cancel(&work);
        return false;
    }
    /* An ancestor that cascades takes the whole subtree along, which the step must then hold. */
    uint32_t parent = object_at(&engine->objects, root)->parent;
    if (parent != NO_INDEX && (object_at(&engine->objects, parent)->flags & OBJECT_LEAVING)) {
        root = NO_INDEX;
    }
    transaction_roll_back(&work);
    note_places(&work, root);
    for (size_t i = 0; i < work.step.components.count; i++) {
        component_change *change = &work.step.components.items[i];
        change->is_order_only = is_in_text(&work, &change->key, root);
        change->key.tag = change->is_order_only && change->position == 0 ? 0 : change->key.tag;
    }
    undo_step_tidy(engine, &work.step);
    *ties = work.step;
    return true;
}
