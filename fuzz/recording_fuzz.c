/* Any bytes are either refused or play as many frames and ticks as they were said to have. */
#include "block_target.h"

enum {
    MOST_TICKS = 2000,
};

static void read_input(instar_engine *engine, double seconds, void *user) {
    (void)user;
    float steering = instar_input_axis(engine, 2, "steer");
    require(seconds >= 0 && steering >= -1 && steering <= 1);
    require(instar_input_get_command(engine, 1).held <= 1);
}

static void play(instar_replay *replay) {
    instar_engine *engine = instar_engine_create(&quiet_engine);
    instar_input_register_button(engine, &(instar_button_desc){.name = "jump"});
    instar_input_register_axis(engine, &(instar_axis_desc){.name = "steer"});
    instar_system_add(
        engine,
        &(instar_system_desc){.name = "input", .phase = INSTAR_PHASE_UPDATE, .run = read_input});
    for (bool plays = instar_replay_begin(engine, replay); plays;) {
        plays = instar_replay_next_frame(engine, replay);
    }
    instar_replay_info info = instar_replay_get_info(replay);
    instar_replay_status status = instar_replay_get_status(replay);
    require(status.is_finished
                ? status.frames_played == info.frame_count && status.ticks_played == info.tick_count
                : instar_last_error_code(engine) != INSTAR_OK);
    instar_engine_destroy(engine);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = resealed(data, size);
    instar_replay *replay = instar_replay_open(&(instar_replay_desc){
        .bytes = bytes,
        .size = size,
        .allocator = quiet_engine.allocator,
        .logger = quiet_engine.logger,
    });
    if (replay && instar_replay_get_info(replay).tick_count <= MOST_TICKS) {
        play(replay);
    }
    instar_replay_close(replay);
    free(bytes);
    return 0;
}
