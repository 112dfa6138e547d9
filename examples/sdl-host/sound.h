/* Gives scripts `playSound`, which beeps at a pitch that follows from the sound's name. */
#ifndef SOUND_H
#define SOUND_H

#include <SDL.h>
#include <instar/instar.h>

/* It may not move once it is registered. */
typedef struct speaker {
    SDL_AudioDeviceID device; /* zero on a machine without sound */
    unsigned played;
} speaker;

bool speaker_register(speaker *self, instar_engine *engine);

#endif
