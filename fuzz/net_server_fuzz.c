/* Whatever a client sends, the server goes on, and its input stays within its limits. */
#include "net_feed.h"
#include "target.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_engine *engine = create_game();
    const instar_type types[] = {instar_engine_component_type(engine, INSTAR_TRANSFORM),
                                 instar_engine_component_type(engine, "all")};
    instar_object object =
        instar_object_spawn(engine, instar_scene_create(engine, "main"), "thing", types, 2);
    feed source;
    instar_server *server = instar_server_create(
        engine, &(instar_server_desc){.transport = feed_open(&source, data, size)});
    for (int frame = 0; frame < MOST_FRAMES && !source.input.failed; frame++) {
        require(
            instar_transform_set_world_position(engine, object, (instar_vec3){(float)frame, 0, 0}));
        require(instar_engine_step(engine) && instar_server_update(server, 1.0 / 60));
        require(fabsf(instar_input_axis(engine, 1, "thrust")) <= 1 &&
                instar_input_get_command(engine, 1).held <= 1);
    }
    require(instar_object_count(engine) == 1);
    instar_engine_destroy(engine);
    return 0;
}
