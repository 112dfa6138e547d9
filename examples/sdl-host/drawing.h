/* Draws shapes and particles with SDL's renderer. */
#ifndef DRAWING_H
#define DRAWING_H

#include "backdrop.h"

#include <SDL.h>

/* `shapes` is a query whose first term is Shape. */
void draw_world(SDL_Renderer *renderer, instar_engine *engine, instar_query shapes, camera view);

#endif
