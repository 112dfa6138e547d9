#include "files/content_unparsed.h"

#include "files/content_copy.h"
#include "files/unparsed.h"

void content_unparsed_text(const content *all, const unparsed_row *row, text_buffer *text) {
    instar_text kept = strings_text(&all->engine->strings, row->text);
    size_t start = text->length;
    text_append_bytes(text, kept.data, kept.length);
    size_t offset = 0;
    instar_uuid id;
    for (size_t i = 0; !text->failed && i < UNPARSED_IDS && unparsed_next_id(kept, &offset, &id);
         i++) {
        char *end = text->data + start + offset;
        unparsed_replace_id(end, id, content_reference(all, &row->objects[i]));
        unparsed_replace_id(end, id, content_reference(all, &row->components[i]));
    }
}

static bool refer_to_ids(content *all, unparsed_row *row) {
    instar_text text = strings_text(&all->engine->strings, row->text);
    size_t offset = 0;
    instar_uuid id;
    bool is_good = true;
    for (size_t i = 0; is_good && i < UNPARSED_IDS && unparsed_next_id(text, &offset, &id); i++) {
        is_good = content_set_reference(all, &row->objects[i], id) &&
                  content_set_reference(all, &row->components[i], id);
    }
    return is_good;
}

bool content_unparsed_override(content *to, unparsed_row *row, const content *from,
                               const unparsed_row *override) {
    instar_engine *engine = to->engine;
    text_buffer text = {.allocator = &engine->allocator};
    content_unparsed_text(to, row, &text);
    unparsed_begin_layer(&text, strings_text(&engine->strings, override->record));
    content_unparsed_text(from, override, &text);
    reason why;
    bool is_good = !text.failed &&
                   strings_intern(&engine->allocator, &engine->strings,
                                  (instar_text){text.data, text.length}, &row->text, &why) &&
                   refer_to_ids(to, row);
    text_buffer_free(&text);
    return is_good;
}
