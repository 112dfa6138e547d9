/* Plays a copy of the arena with made-up keys and time, and looks at the window's pixels. */
#include "host.h"

#include <stdio.h>

static bool expect(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "expected that %s\n", what);
    }
    return holds;
}

static void hold(host *game, SDL_Scancode key, int frames) {
    SDL_Event event = {.key = {.type = SDL_KEYDOWN, .keysym.scancode = key}};
    SDL_PushEvent(&event);
    for (int i = 0; i < frames; i++) {
        host_frame(game, 1.0 / 30);
    }
    event.type = SDL_KEYUP;
    SDL_PushEvent(&event);
}

static bool is_blue_in_the_middle(const host *game) {
    SDL_Rect middle = {.w = 1, .h = 1};
    SDL_GetRendererOutputSize(game->renderer, &middle.x, &middle.y);
    middle.x /= 2;
    middle.y /= 2;
    SDL_Color seen = {0};
    SDL_RenderReadPixels(game->renderer, &middle, SDL_PIXELFORMAT_RGBA32, &seen, sizeof seen);
    return seen.b > 200 && seen.r < 100;
}

static float camera_x(host *game) {
    return backdrop_camera(&game->backdrop, game->engine)->centre.x;
}

static bool plays(host *game) {
    hold(game, SDL_SCANCODE_X, 1);
    bool passes = expect(is_blue_in_the_middle(game), "the ship is drawn");
    unsigned played = game->speaker.played;
    hold(game, SDL_SCANCODE_SPACE, 10);
    passes &= expect(game->speaker.played > played, "a shot is heard");
    hold(game, SDL_SCANCODE_D, 15);
    passes &= expect(camera_x(game) > 1, "the camera follows the ship to the right");
    passes &= expect(!is_blue_in_the_middle(game), "the ship is ahead of the camera");
    hold(game, SDL_SCANCODE_BACKSPACE, 20);
    passes &= expect(instar_engine_time(game->engine).tick == 0 && camera_x(game) == 0,
                     "a rewind reaches the start");
    hold(game, SDL_SCANCODE_A, 15);
    passes &= expect(camera_x(game) < -1, "the game goes on from there");
    return passes;
}

static bool reloads(host *game, const char *path) {
    FILE *file = fopen(path, "w");
    if (!expect(file != NULL, "a script can be written")) {
        return false;
    }
    (void)fputs("Component.define('added', {}, { requires = { Component.find('host.star') } })",
                file);
    (void)fclose(file);
    for (int i = 0; i < 3000 && !instar_engine_component_type(game->engine, "added").id; i++) {
        SDL_Delay(20);
        host_frame(game, 0);
    }
    return expect(instar_engine_component_type(game->engine, "added").id,
                  "a saved script loads, and sees the host's types");
}

static bool is_sound(instar_engine *engine) {
    return instar_engine_check(engine, &(instar_check_desc){.is_strict = true}) &&
           expect(instar_last_error_code(engine) == INSTAR_OK &&
                      instar_script_failure_count(engine) == 0,
                  "nothing has failed");
}

int main(int count, char **words) {
    if (count != 2) {
        return 2;
    }
    char script[FILENAME_MAX];
    (void)snprintf(script, sizeof script, "%s/scripts/added.luau", words[1]);
    host game;
    bool passes = host_open(&game, words[1]) && plays(&game) && reloads(&game, script) &&
                  is_sound(game.engine);
    host_close(&game);
    return passes ? 0 : 1;
}
