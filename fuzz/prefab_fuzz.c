/* The input is up to four texts with a tilde between them: a scene, the prefabs "a" and "b", and a
 * later text of "a". What loads saves to a text that loads unchanged, also after that change. */
#include "checks.h"
#include "target.h"

#include "base/array.h"

#include <instar/instar.h>

#include <string.h>

enum {
    TEXT_COUNT = 4,
};

static const char *find(void *user, const char *name, instar_scene_source *source) {
    const instar_text *texts = user;
    source->text = texts[name[0] == 'a' ? 1 : 2];
    return strlen(name) == 1 && source->text.length > 0 ? NULL : "there is none";
}

static void define_types(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {.name = "n", .kind = INSTAR_I32},
        {.name = "o", .kind = INSTAR_OBJECT},
        {.name = "c", .kind = INSTAR_COMPONENT},
        {.name = "t", .kind = INSTAR_ANY},
    };
    instar_schema_desc desc = {.name = "u", .fields = fields, .field_count = COUNT_OF(fields)};
    require(instar_engine_register_component_schema(engine, &desc).id != 0);
    desc.name = "e";
    desc.flags = INSTAR_SCHEMA_RELATIONSHIP;
    require(instar_engine_register_component_schema(engine, &desc).id != 0);
}

/* The first load may drop what applies to nothing, so it is the second that changes nothing. */
static void save_and_load(instar_engine *engine, instar_scene scene) {
    char *texts[3];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t length = 0;
        texts[i] = instar_scene_save_text(engine, scene, &length);
        require(texts[i] && instar_scene_load_text(engine, scene, "saved", texts[i], length));
    }
    require(texts[1] && texts[2] && strcmp(texts[1], texts[2]) == 0);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        instar_free(engine, texts[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_text texts[TEXT_COUNT] = {{0}};
    for (size_t i = 0, start = 0; i < TEXT_COUNT && start < size; i++) {
        const uint8_t *end = memchr(data + start, '~', size - start);
        texts[i] =
            (instar_text){(const char *)data + start, (end ? (size_t)(end - data) : size) - start};
        start += texts[i].length + 1;
    }
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log});
    define_types(engine);
    instar_prefab_set_store(engine, (instar_prefab_store){.find = find, .user = texts});
    instar_engine_set_mode(engine, INSTAR_MODE_EDIT);
    instar_scene scene = instar_scene_create(engine, "main");
    if (instar_scene_load_text(engine, scene, "input", texts[0].data, texts[0].length)) {
        instar_scene_apply_change(engine, scene, "change", texts[0], texts[3]);
        instar_prefab_load_text(engine, "a", texts[3].data, texts[3].length);
        save_and_load(engine, scene);
        instar_object first = instar_scene_first_root(engine, scene);
        instar_prefab_apply(engine, first, NULL);
        instar_prefab_revert(engine, instar_prefab_instantiate(engine, "b", NULL), NULL);
    } else {
        require(instar_object_count(engine) == 0);
    }
    instar_engine_destroy(engine);
    return 0;
}
