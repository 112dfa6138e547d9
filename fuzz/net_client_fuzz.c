/* Whatever a server sends, each value in the client's world is one that a checked write allows. */
#include "net_feed.h"
#include "target.h"

#include "core/engine.h"
#include "core/field.h"

static void require_valid_row(instar_engine *engine, const instar_schema_info *info,
                              const char *row) {
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        uint64_t copy[2];
        reason why;
        instar_value value = field_decode(engine, field, row + field->offset);
        require(field_encode(engine, field, &value, copy, &why));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_engine *engine = create_game();
    feed source;
    instar_client *client = instar_client_create(
        engine,
        &(instar_client_desc){.transport = feed_open(&source, data, size), .max_objects = 1000});
    for (int frame = 0; frame < MOST_FRAMES && !source.input.failed; frame++) {
        require(instar_engine_step(engine) && instar_client_update(client, 1.0 / 60));
    }
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        const component_type *type = engine->types.by_tag.items[i];
        for (uint32_t row = 0; row < type->pool.links.count; row++) {
            require_valid_row(engine, &type->schema->info, rows_at(&type->pool.rows, row));
        }
    }
    instar_engine_destroy(engine);
    return 0;
}
