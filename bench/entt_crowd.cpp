/* EnTT's side. It keeps its storages at hand, which spares it the registry's look-up of the type,
 * except where `registry.get` is the baseline. Names are hashed at run time, as Instar gets them.
 */
#include "crowd.h"
#include "entt_options.h"

#include <entt/entity/registry.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>

#include <vector>

namespace {

constexpr bench_position first_position{{0, 0, 0}};
constexpr bench_velocity first_velocity{{1, 2, 3}};
constexpr bench_health first_health{CROWD_HEALTH, CROWD_HEALTH};

struct world {
    entt::meta_ctx reflection;
    entt::registry registry;
    entt::storage_for_t<bench_position> &positions = registry.storage<bench_position>();
    entt::storage_for_t<bench_velocity> &velocities = registry.storage<bench_velocity>();
    entt::storage_for_t<bench_health> &healths = registry.storage<bench_health>();
    std::vector<entt::entity> entities;
    bool is_grouped = false;
    const char *field_name = "current";
};

world &world_of(void *crowd) {
    return *static_cast<world *>(crowd);
}

double velocity_count(const world &game) {
    return static_cast<double>(game.velocities.size());
}

void *open_world(size_t count, bool is_grouped) {
    auto *game = new world;
    game->entities.assign(count, entt::null);
    game->is_grouped = is_grouped;
    if (is_grouped) {
        game->registry.group<bench_position, bench_velocity>();
    }
    entt::meta_factory<bench_health>{game->reflection}
        .data<&bench_health::current>(entt::hashed_string::value("current"))
        .data<&bench_health::maximum>(entt::hashed_string::value("maximum"));
    return game;
}

void close_world(void *crowd) {
    delete &world_of(crowd);
}

double create(void *crowd, crowd_picks picks) {
    world &game = world_of(crowd);
    for (size_t i = 0; i < picks.count; i++) {
        entt::entity entity = game.entities[picks.places[i]] = game.registry.create();
        game.positions.emplace(entity, first_position);
        game.velocities.emplace(entity, first_velocity);
        game.healths.emplace(entity, first_health);
    }
    return velocity_count(game);
}

template <typename Storage, typename Value>
void insert_all(const world &game, Storage &storage, Value value) {
    storage.reserve(game.entities.size());
    storage.insert(game.entities.begin(), game.entities.end(), value);
}

double create_in_bulk(void *crowd, crowd_picks picks) {
    world &game = world_of(crowd);
    game.registry.storage<entt::entity>().reserve(picks.count);
    game.registry.create(game.entities.begin(), game.entities.end());
    insert_all(game, game.positions, first_position);
    insert_all(game, game.velocities, first_velocity);
    insert_all(game, game.healths, first_health);
    return velocity_count(game);
}

double destroy(void *crowd, crowd_picks picks) {
    world &game = world_of(crowd);
    for (size_t i = 0; i < picks.count; i++) {
        game.registry.destroy(game.entities[picks.places[i]]);
    }
    return velocity_count(game);
}

double remove_velocity(void *crowd, crowd_picks picks) {
    world &game = world_of(crowd);
    for (size_t i = 0; i < picks.count; i++) {
        game.velocities.erase(game.entities[picks.places[i]]);
    }
    return velocity_count(game);
}

double replace_velocity(void *crowd, crowd_picks picks) {
    world &game = world_of(crowd);
    for (size_t i = 0; i < picks.count; i++) {
        entt::entity entity = game.entities[picks.places[i]];
        game.velocities.erase(entity);
        game.velocities.emplace(entity, first_velocity);
    }
    return velocity_count(game);
}

double get_health(void *crowd, crowd_picks picks) {
    const world &game = world_of(crowd);
    int64_t sum = 0;
    for (size_t i = 0; i < picks.count; i++) {
        sum += game.registry.get<bench_health>(game.entities[picks.places[i]]).maximum;
    }
    return static_cast<double>(sum);
}

double set_health_by_name(void *crowd, crowd_picks picks) {
    world &game = world_of(crowd);
    entt::meta_type type = entt::resolve<bench_health>(game.reflection);
    for (size_t i = 0; i < picks.count; i++) {
        bench_health &health = game.healths.get(game.entities[picks.places[i]]);
        type.data(entt::hashed_string::value(game.field_name))
            .set(entt::meta_handle{game.reflection, health},
                 static_cast<int32_t>(i % CROWD_HEALTH));
    }
    return game.healths.get(game.entities[picks.places[picks.count - 1]]).current;
}

double move(void *crowd, crowd_picks /*picks*/) {
    world &game = world_of(crowd);
    size_t visited = 0;
    auto step = [&visited](bench_position &position, const bench_velocity &velocity) {
        const float seconds = 1.0F / 60;
        position.value.x += velocity.value.x * seconds;
        position.value.y += velocity.value.y * seconds;
        position.value.z += velocity.value.z * seconds;
        visited++;
    };
    if (game.is_grouped) {
        game.registry.group<bench_position, bench_velocity>().each(step);
    } else {
        game.registry.view<bench_position, const bench_velocity>().each(step);
    }
    return static_cast<double>(visited);
}

} // namespace

const crowd_library entt_crowd = {
    open_world, close_world,     create,           create,     create_in_bulk,
    destroy,    remove_velocity, replace_velocity, get_health, set_health_by_name,
    move,
};
