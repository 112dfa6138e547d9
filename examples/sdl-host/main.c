/* Plays a project, such as examples/arena. docs/embedding.md goes through this host. */
#include "host.h"

#include <stdio.h>

static void run(host *game) {
    printf("inspector: %s\n", instar_inspector_link(game->inspector));
    puts("Hold Backspace to rewind. Escape quits.");
    (void)fflush(stdout);
    Uint64 before = SDL_GetPerformanceCounter();
    while (!game->is_closing) {
        Uint64 now = SDL_GetPerformanceCounter();
        host_frame(game, (double)(now - before) / (double)SDL_GetPerformanceFrequency());
        before = now;
        SDL_RenderPresent(game->renderer);
        SDL_Delay(1); /* a hidden window does not wait for the display */
    }
}

int main(int count, char **words) {
    if (count != 2) {
        (void)fputs("usage: sdl_host PROJECT_FOLDER\n", stderr);
        return 2;
    }
    host game;
    bool is_open = host_open(&game, words[1]);
    if (is_open) {
        run(&game);
    }
    host_close(&game);
    return is_open ? 0 : 1;
}
