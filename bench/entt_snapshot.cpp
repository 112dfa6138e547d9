/* The archives are as cheap as they can be: a memcpy to or from a buffer that has room. The
 * registry keeps its memory from one load to the next. */
#include "entt_snapshot.h"
#include "entt_options.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <cstring>
#include <vector>

struct entt_world {
    entt::registry registry;
    std::vector<entt::entity> entities;
    std::vector<char> buffer;
};

namespace {

struct output_archive {
    char *next;
    template <typename Value> void operator()(const Value &value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
};

struct input_archive {
    const char *next;
    template <typename Value> void operator()(Value &value) {
        std::memcpy(&value, next, sizeof value);
        next += sizeof value;
    }
};

constexpr size_t bytes_for_each_object = sizeof(instar_transform) + sizeof(bench_velocity) +
                                         sizeof(bench_health) + 4 * sizeof(entt::entity);
constexpr size_t bytes_for_counts = 64;

} // namespace

entt_world *entt_world_create(size_t count) {
    auto *world = new entt_world;
    for (size_t i = 0; i < count; i++) {
        entt::entity entity = world->entities.emplace_back(world->registry.create());
        world->registry.emplace<instar_transform>(entity);
        world->registry.emplace<bench_velocity>(entity);
        world->registry.emplace<bench_health>(entity);
    }
    world->buffer.resize(count * bytes_for_each_object + bytes_for_counts);
    return world;
}

void entt_world_destroy(entt_world *world) {
    delete world;
}

void entt_world_move(entt_world *world, const uint32_t *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        world->registry.get<instar_transform>(world->entities[objects[i]]).position.x += 1;
    }
}

void entt_world_save(entt_world *world) {
    output_archive archive{world->buffer.data()};
    entt::snapshot{world->registry}
        .get<entt::entity>(archive)
        .get<instar_transform>(archive)
        .get<bench_velocity>(archive)
        .get<bench_health>(archive);
}

/* The loader needs an empty registry. Emptying each storage is faster than `registry.clear()`. */
void entt_world_load(entt_world *world) {
    world->registry.storage<instar_transform>().clear();
    world->registry.storage<bench_velocity>().clear();
    world->registry.storage<bench_health>().clear();
    world->registry.storage<entt::entity>().clear();
    input_archive archive{world->buffer.data()};
    entt::snapshot_loader{world->registry}
        .get<entt::entity>(archive)
        .get<instar_transform>(archive)
        .get<bench_velocity>(archive)
        .get<bench_health>(archive);
}

double entt_world_sum_of_x(const entt_world *world) {
    double sum = 0;
    for (auto [entity, transform] : world->registry.view<instar_transform>().each()) {
        sum += transform.position.x;
    }
    return sum;
}
