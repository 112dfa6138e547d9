#include <instar/inspector.h>

#include "core/engine.h"
#include "core/errors.h"
#include "http/server.h"
#include "inspector/restart.h"
#include "inspector/service.h"

#include <stdio.h>

#define POLL_SECONDS 0.002 /* then what is left of a large transfer waits for the next frame */

struct instar_inspector {
    instar_engine *engine;
    instar_editor *own_editor; /* NULL if it is the host's */
    service serving;
    http_server *server;
    bool is_polling;
    char sealed_token[HTTP_TOKEN_SIZE];
    char link[sizeof "http://127.0.0.1:65535/#token=" + HTTP_TOKEN_SIZE];
};

static const char start_action[] = "start the inspector";

static instar_editor *editor_for(instar_inspector *inspector, const instar_inspector_desc *desc) {
    if (!desc->editor) {
        instar_editor_desc own = {.project = desc->project, .no_history = desc->read_only};
        inspector->own_editor = instar_editor_create(inspector->engine, &own);
        return inspector->own_editor;
    }
    if (instar_editor_engine(desc->editor) != inspector->engine) {
        engine_fail(inspector->engine, INSTAR_ERROR_ARGUMENT,
                    "cannot %s: the editor is another engine's", start_action);
        return NULL;
    }
    return desc->editor;
}

static bool listen_at(instar_inspector *inspector, uint16_t port, platform_error *problem) {
    inspector->serving.site.port = port;
    inspector->server =
        http_server_start(&inspector->engine->allocator, &inspector->serving.site, problem);
    return inspector->server != NULL;
}

/* The old key is used only once it is gone from the file, so that it is never used twice. */
static void hand_over(instar_inspector *inspector, const char *path, const restart_note *last) {
    http_site *site = &inspector->serving.site;
    if (restart_note_write(path, site->port, inspector->serving.restart_key) &&
        last->port == site->port) {
        restart_seal(last, site->token, inspector->sealed_token);
        site->hint = (http_header){"Instar-Sealed-Token", inspector->sealed_token};
    }
}

static bool start_server(instar_inspector *inspector, const instar_inspector_desc *desc) {
    restart_note last = {0};
    if (desc->restart_file) {
        last = restart_note_read(&inspector->engine->allocator, desc->restart_file);
    }
    platform_error problem;
    bool has_last_port =
        desc->port == 0 && last.port != 0 && listen_at(inspector, last.port, &problem);
    if (!has_last_port && !listen_at(inspector, desc->port, &problem)) {
        bool is_memory = problem.fault == PLATFORM_FAULT_OUT_OF_MEMORY;
        return engine_fail(inspector->engine,
                           is_memory ? INSTAR_ERROR_OUT_OF_MEMORY : INSTAR_ERROR_REFUSED,
                           "cannot %s on port %u: %s", start_action, desc->port, problem.text);
    }
    if (desc->restart_file) {
        hand_over(inspector, desc->restart_file, &last);
    }
    const http_site *site = &inspector->serving.site;
    (void)snprintf(inspector->link, sizeof inspector->link, "http://127.0.0.1:%u/#token=%s",
                   site->port, site->token);
    return true;
}

instar_inspector *instar_inspector_start(instar_engine *engine, const instar_inspector_desc *desc) {
    static const instar_inspector_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!engine_check_idle(engine, start_action) ||
        !ENGINE_CHECK_DESC(engine, desc, start_action)) {
        return NULL;
    }
    instar_inspector *inspector = memory_allocate_zeroed(&engine->allocator, 1, sizeof *inspector);
    if (!inspector) {
        engine_out_of_memory(engine, start_action);
        return NULL;
    }
    inspector->engine = engine;
    instar_editor *editor = editor_for(inspector, desc);
    if (!editor || !service_open(&inspector->serving, editor) || !start_server(inspector, desc)) {
        instar_inspector_stop(inspector);
        return NULL;
    }
    instar_tools_set_read_only(inspector->serving.tools, desc->read_only);
    return inspector;
}

static bool check_not_polling(const instar_inspector *inspector, const char *action) {
    return !inspector->is_polling || engine_fail(inspector->engine, INSTAR_ERROR_BUSY,
                                                 "cannot %s while it answers a request", action);
}

void instar_inspector_stop(instar_inspector *inspector) {
    if (!inspector || !check_not_polling(inspector, "stop the inspector")) {
        return;
    }
    http_server_stop(inspector->server);
    service_close(&inspector->serving);
    instar_editor_destroy(inspector->own_editor);
    memory_free(&inspector->engine->allocator, inspector);
}

bool instar_inspector_poll(instar_inspector *inspector) {
    static const char action[] = "poll the inspector";
    if (!inspector) {
        return true;
    }
    if (!check_not_polling(inspector, action) || !engine_check_idle(inspector->engine, action)) {
        return false;
    }
    inspector->is_polling = true;
    instar_editor_poll(inspector->serving.editor);
    http_server_poll(inspector->server, POLL_SECONDS);
    inspector->is_polling = false;
    return instar_editor_get_status(inspector->serving.editor).state == INSTAR_EDITOR_PLAYING;
}

const char *instar_inspector_link(const instar_inspector *inspector) {
    return inspector ? inspector->link : "";
}

instar_tools *instar_inspector_tools(const instar_inspector *inspector) {
    return inspector ? inspector->serving.tools : NULL;
}
