/* `Prefab`. */
#include "files/prefab_fixture.h"
#include "script/script_fixture.h"

#include <string.h>

static const char *find(void *user, const char *name, instar_scene_source *source) {
    (void)user;
    source->text = spelled(FILE_OF("{'id': '#1', 'name': 'tank', 'components': {"
                                   " 'Transform': {'scale': [4, 4, 4]},"
                                   " 'unit': {'hp': 50, 'max': 200, 'gun': '#2'}}},"
                                   "{'id': '#2', 'name': 'gun', 'parent': '#1'}"));
    return strcmp(name, "tank") == 0 ? NULL : "no such prefab";
}

static void set_store(engine_fixture *fixture) {
    assert_true(instar_prefab_set_store(fixture->engine, (instar_prefab_store){.find = find}));
}

int main(void) {
    return fixture_run_cases("tests/script/prefabs.luau", set_store);
}
