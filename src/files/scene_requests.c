#include "files/scene_requests.h"

#include "base/hash.h"
#include "core/engine.h"
#include "core/scene.h"
#include "files/prefab_library.h"
#include "sim/players.h"
#include "sim/sim.h"

#include <instar/object.h>

/* Bytes only, and zeroed past the name, so that it can be saved and hashed as it stands. */
typedef struct scene_request {
    uint8_t action;
    char name[INSTAR_MAX_NAME_BYTES + 1];
} scene_request;

typedef struct scene_requests {
    ARRAY(scene_request) waiting;
    instar_scene_finder finder;
    uint64_t failure_count;
} scene_requests;

static const char *const verbs[] = {
    [INSTAR_SCENE_LOAD] = "load",
    [INSTAR_SCENE_UNLOAD] = "unload",
    [INSTAR_SCENE_SWITCH] = "switch to",
};

static scene_requests *requests_of(const instar_engine *engine) {
    return engine->modules[MODULE_SCENES].state;
}

static bool fail(instar_engine *engine, const scene_request *request, instar_error code,
                 const char *cause) {
    return engine_fail(engine, code, "cannot %s the scene \"%s\": %s", verbs[request->action],
                       request->name, cause);
}

static bool find_source(instar_engine *engine, const scene_request *request,
                        instar_scene_source *source) {
    instar_scene_finder finder = requests_of(engine)->finder;
    const char *problem = "the host has set no scene finder";
    *source = (instar_scene_source){0};
    if (finder.find) {
        engine->seal_depth++;
        problem = finder.find(finder.user, request->name, source);
        engine->seal_depth--;
    }
    source->path = source->path ? source->path : request->name;
    return !problem || fail(engine, request, INSTAR_ERROR_FILE, problem);
}

static bool load_beside(instar_engine *engine, const char *name, instar_scene_source source) {
    id_source before = engine->objects.id_source;
    instar_scene scene = instar_scene_create(engine, name);
    if (scene.id == 0 || scene_load_as(engine, scene, NULL, source)) {
        return scene.id != 0;
    }
    scene_release(engine, handle_index(scene.id));
    engine->objects.id_source = before;
    return false;
}

static bool carry_out(instar_engine *engine, const scene_request *request) {
    instar_scene named = instar_scene_find(engine, request->name);
    instar_scene active = instar_engine_active_scene(engine);
    if (request->action == INSTAR_SCENE_UNLOAD) {
        return named.id != 0 ? instar_scene_destroy(engine, named)
                             : fail(engine, request, INSTAR_ERROR_ARGUMENT, "it is not loaded");
    }
    if (named.id != 0 && request->action == INSTAR_SCENE_LOAD) {
        return true;
    }
    if (named.id != 0 && named.id != active.id) {
        return fail(engine, request, INSTAR_ERROR_REFUSED,
                    "it is already loaded beside the active one; unload it first");
    }
    instar_scene_source source;
    if (!find_source(engine, request, &source)) {
        return false;
    }
    return request->action == INSTAR_SCENE_SWITCH && active.id != 0
               ? scene_load_as(engine, active, request->name, source)
               : load_beside(engine, request->name, source);
}

/* What the callbacks of these changes ask for waits for the next time, so that this ends. */
static void carry_out_waiting(instar_engine *engine) {
    scene_requests *requests = requests_of(engine);
    uint32_t muted_depth = engine->muted_depth;
    engine->muted_depth = 0; /* a script that steps the engine gets no error for these */
    for (size_t due = requests->waiting.count; due > 0; due--) {
        scene_request *first = requests->waiting.items;
        scene_request request = *first;
        memmove(first, first + 1, --requests->waiting.count * sizeof *first);
        storage_close_loops(engine);
        requests->failure_count += !carry_out(engine, &request);
    }
    engine->muted_depth = muted_depth;
}

/* Whether it is waiting, with nothing behind it that would undo it. */
static bool is_waiting(const scene_requests *requests, const scene_request *request) {
    for (size_t i = requests->waiting.count; i-- > 0;) {
        const scene_request *other = &requests->waiting.items[i];
        if (strcmp(other->name, request->name) == 0) {
            return other->action == request->action;
        }
        if (other->action == INSTAR_SCENE_SWITCH) {
            return false;
        }
    }
    return false;
}

/* The server runs the same script, and what it loads will arrive. A client could not take it back.
 */
static bool is_left_to_server(const instar_engine *engine, instar_scene_action action) {
    return engine_is_client(engine) &&
           (action == INSTAR_SCENE_SWITCH || players_of(engine)->role.is_predicting);
}

bool instar_scene_request(instar_engine *engine, instar_scene_action action, const char *name) {
    if (!engine_check_unsealed(engine, "ask for a change of scene")) {
        return false;
    }
    reason why;
    bool is_valid = (unsigned)action < COUNT_OF(verbs)
                        ? name_check(name, "the name", &why)
                        : refuse(&why, INSTAR_ERROR_ARGUMENT, "%d is no action", (int)action);
    if (!is_valid) {
        return engine_fail(engine, why.code, "cannot ask for a change of scene: %s", why.text);
    }
    scene_requests *requests = requests_of(engine);
    scene_request request = {.action = (uint8_t)action};
    memcpy(request.name, name, strlen(name) + 1);
    if (is_waiting(requests, &request) || is_left_to_server(engine, action)) {
        return true;
    }
    if (requests->waiting.count == INSTAR_MAX_SCENE_REQUESTS) {
        refuse(&why, INSTAR_ERROR_LIMIT, "%d requests are waiting, which is the limit",
               INSTAR_MAX_SCENE_REQUESTS);
        return fail(engine, &request, why.code, why.text);
    }
    return ARRAY_PUSH(&engine->allocator, &requests->waiting, request) ||
           fail(engine, &request, INSTAR_ERROR_OUT_OF_MEMORY, "out of memory");
}

bool instar_scene_set_finder(instar_engine *engine, instar_scene_finder finder) {
    if (engine) {
        requests_of(engine)->finder = finder;
    }
    return engine != NULL;
}

size_t instar_scene_request_count(const instar_engine *engine) {
    return engine ? requests_of(engine)->waiting.count : 0;
}

uint64_t instar_scene_request_failure_count(const instar_engine *engine) {
    return engine ? requests_of(engine)->failure_count : 0;
}

/* The system is there for its state. Its work cannot be done inside a tick. */
static void run_nothing(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds, (void)user;
}

static size_t save(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    const scene_requests *requests = user;
    size_t size = requests->waiting.count * sizeof(scene_request);
    if (size > 0 && size <= capacity) {
        memcpy(bytes, requests->waiting.items, size);
    }
    return size;
}

static instar_error prepare_restore(instar_engine *engine, const void *bytes, size_t size,
                                    void *user) {
    const scene_request *saved = bytes;
    size_t count = size / sizeof *saved;
    bool is_sound = size % sizeof *saved == 0 && count <= INSTAR_MAX_SCENE_REQUESTS;
    for (size_t i = 0; is_sound && i < count; i++) {
        is_sound = saved[i].action < COUNT_OF(verbs) && saved[i].name[INSTAR_MAX_NAME_BYTES] == 0;
    }
    if (!is_sound) {
        return INSTAR_ERROR_VALUE;
    }
    return ARRAY_RESERVE(&engine->allocator, &((scene_requests *)user)->waiting, count)
               ? INSTAR_OK
               : INSTAR_ERROR_OUT_OF_MEMORY;
}

static void restore(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    scene_requests *requests = user;
    requests->waiting.count = size / sizeof(scene_request);
    if (size > 0) {
        memcpy(requests->waiting.items, bytes, size);
    }
}

static uint64_t checksum(const instar_engine *engine, void *user) {
    (void)engine;
    const scene_requests *requests = user;
    size_t size = requests->waiting.count * sizeof(scene_request);
    return size > 0 ? hash_bytes(requests->waiting.items, size, 0) : 0;
}

static void destroy(instar_engine *engine, void *state) {
    scene_requests *requests = state;
    ARRAY_FREE(&engine->allocator, &requests->waiting);
    memory_free(&engine->allocator, requests);
}

bool scene_requests_attach(instar_engine *engine) {
    scene_requests *requests = memory_allocate_zeroed(&engine->allocator, 1, sizeof *requests);
    if (!requests) {
        return engine_out_of_memory(engine, "create an engine");
    }
    engine->modules[MODULE_SCENES] = (engine_module){requests, destroy};
    sim_of(engine)->between_ticks = carry_out_waiting;
    return prefabs_attach(engine) &&
           system_add_built_in(engine, &(instar_system_desc){
                                           .name = "instar.scenes",
                                           .run = run_nothing,
                                           .save = save,
                                           .prepare_restore = prepare_restore,
                                           .restore = restore,
                                           .checksum = checksum,
                                           .user = requests,
                                       });
}
