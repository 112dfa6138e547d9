#include "host.h"

#include "drawing.h"

#include <stdio.h>

enum {
    PLAYER = 1,
    REWIND_SPEED = 2,
};

static bool open_window(host *self) {
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        self->window = SDL_CreateWindow("Instar", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                        960, 720, SDL_WINDOW_RESIZABLE);
    }
    if (self->window) {
        self->renderer = SDL_CreateRenderer(self->window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!self->renderer) {
        (void)fprintf(stderr, "error: cannot open a window: %s\n", SDL_GetError());
    }
    return self->renderer != NULL;
}

static bool create_engine(host *self, const char *folder) {
    instar_engine_desc desc = {0};
    self->engine =
        instar_project_read_settings(folder, &desc, NULL) ? instar_engine_create(&desc) : NULL;
    instar_engine *engine = self->engine;
    const instar_query_desc shapes = {
        .terms = {{.type = instar_engine_component_type(engine, INSTAR_SHAPE), .read_only = true}}};
    self->shapes = instar_query_create(engine, &shapes);
    return self->shapes.id && instar_engine_set_interpolation(engine, true) &&
           backdrop_register(&self->backdrop, engine) && speaker_register(&self->speaker, engine);
}

/* The inspector's Stop returns to where play began, so the world is made in edit mode. */
static bool load_game(host *self, const char *folder) {
    instar_engine_set_mode(self->engine, INSTAR_MODE_EDIT);
    self->editor = instar_editor_create(self->engine, NULL);
    return instar_editor_open_project(self->editor, &(instar_project_desc){.folder = folder}) &&
           backdrop_spawn(&self->backdrop, self->engine,
                          instar_object_find(self->engine, "ship")) &&
           instar_editor_play(self->editor);
}

bool host_open(host *self, const char *folder) {
    *self = (host){0};
    if (!open_window(self) || !create_engine(self, folder) || !load_game(self, folder)) {
        return false;
    }
    self->inspector =
        instar_inspector_start(self->engine, &(instar_inspector_desc){.editor = self->editor});
    return self->inspector != NULL;
}

void host_close(host *self) {
    instar_inspector_stop(self->inspector);
    instar_editor_destroy(self->editor);
    instar_engine_destroy(self->engine);
    SDL_DestroyRenderer(self->renderer);
    SDL_DestroyWindow(self->window);
    SDL_Quit();
}

static void handle_key(host *self, SDL_Scancode key, bool is_down) {
    if (key == SDL_SCANCODE_ESCAPE) {
        self->is_closing = true;
    } else if (key == SDL_SCANCODE_BACKSPACE) {
        self->is_rewinding = is_down;
        if (!is_down && instar_editor_get_status(self->editor).state == INSTAR_EDITOR_PAUSED) {
            instar_editor_play(self->editor);
        }
    } else {
        /* The project's instar.json says which keys stand for which buttons and axes. */
        instar_input_set_key(self->engine, PLAYER, SDL_GetScancodeName(key), is_down);
    }
}

static void handle_events(host *self) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            self->is_closing = true;
        } else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat) {
            handle_key(self, event.key.keysym.scancode, event.type == SDL_KEYDOWN);
        }
    }
}

static void rewind_game(host *self, double seconds) {
    instar_editor_status status = instar_editor_get_status(self->editor);
    double ticks = SDL_ceil(REWIND_SPEED * seconds / instar_engine_time(self->engine).tick_seconds);
    if (status.has_history) {
        uint64_t back = SDL_min((uint64_t)ticks, status.tick - status.first_tick);
        instar_editor_seek(self->editor, status.tick - back);
    }
}

void host_frame(host *self, double seconds) {
    handle_events(self);
    if (self->is_rewinding) {
        rewind_game(self, seconds); /* which pauses */
    }
    /* The poll also reloads the scripts, prefabs and scenes that have been saved. */
    if (instar_inspector_poll(self->inspector)) {
        instar_engine_advance(self->engine, seconds);
    }
    /* Somebody may have deleted the camera in the inspector. */
    const camera *view = backdrop_camera(&self->backdrop, self->engine);
    draw_world(self->renderer, self->engine, self->shapes, view ? *view : default_camera);
}
