/* A host as an outsider writes one. It is valid as C and as C++. */
#include <instar/instar.h>

#include <stdio.h>
#include <string.h>

/* The library has a function of this name inside, and the two must not meet. */
int memory_allocate(void);
int memory_allocate(void) {
    return 0;
}

int main(void) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    instar_object_create(engine, scene, "player");
    size_t length = 0;
    char *text = instar_scene_save_text(engine, scene, &length);
    bool works = text && instar_scene_load_text(engine, scene, "saved", text, length) &&
                 instar_object_find(engine, "player").id != 0 &&
                 strcmp(instar_version(), INSTAR_VERSION) == 0;
    instar_free(engine, text);
    instar_engine_destroy(engine);
    puts(works ? "the host works" : "the host failed");
    return works ? memory_allocate() : 1;
}
