/* A game in an SDL2 window, with hot reload, rewind and the inspector. */
#ifndef HOST_H
#define HOST_H

#include "backdrop.h"
#include "sound.h"

/* It may not move while it is open. */
typedef struct host {
    SDL_Window *window;
    SDL_Renderer *renderer;
    instar_engine *engine;
    instar_editor *editor;
    instar_inspector *inspector;
    instar_query shapes;
    backdrop backdrop;
    speaker speaker;
    bool is_rewinding, is_closing;
} host;

/* Says why it fails. Close it either way. */
bool host_open(host *self, const char *folder);
void host_close(host *self);

/* Reads events, lets the time pass, and draws. The caller presents the picture. */
void host_frame(host *self, double seconds);

#endif
