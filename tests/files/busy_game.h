/* A game in C that uses everything that a save game holds, and stirs it up in each tick. */
#ifndef INSTAR_TESTS_BUSY_GAME_H
#define INSTAR_TESTS_BUSY_GAME_H

#include "support/engine_fixture.h"

/* What the game keeps outside its components, as a stateful system. */
typedef struct busy_tally {
    uint32_t added, changed, removed, alarms;
    uint32_t jumps, steering; /* ticks in which "jump" was pressed, and "steer" was above zero */
} busy_tally;

typedef struct busy_game {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type unit, tag, likes;
    busy_tally tally;
} busy_game;

/* With `is_shuffled`, types, buttons and axes are defined in another order. */
busy_game *busy_game_create(uint64_t seed, bool is_shuffled);
void busy_game_destroy(busy_game *game);
void busy_game_step(const busy_game *game, size_t ticks);

typedef struct saved_game {
    uint8_t *bytes; /* to be freed with `free` */
    size_t size;
} saved_game;

saved_game save_of(instar_engine *engine);
bool load_into(instar_engine *engine, saved_game saved);

/* The same checksum, and the same bytes when saved. */
void assert_same_world(instar_engine *first, instar_engine *second);

#endif
