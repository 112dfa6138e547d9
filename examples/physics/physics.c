/* Each tick builds a new space from the components and the solver's memory, steps it, writes both
 * back and frees it. So a tick after a restore starts from exactly what the first one did. */
#include "physics.h"

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_structs.h>

#include <stdlib.h>
#include <string.h>

static const cpVect gravity = {0, -9.8};
static const cpFloat allowed_overlap = 0.01;

/* One object, for the length of a tick. */
typedef struct piece {
    instar_uuid id;
    instar_transform *transform;
    physics_body *state;
    const instar_shape *outline;
    cpBody body;
    cpShape *shape;
} piece;

static void build_shape(cpSpace *space, piece *part) {
    cpFloat mass = part->state->mass;
    instar_vec2 size = part->outline->size;
    bool is_circle = part->outline->kind == INSTAR_SHAPE_CIRCLE;
    cpBodyInit(&part->body, mass > 0 ? mass : 1,
               is_circle ? cpMomentForCircle(mass, 0, size.x / 2, cpvzero)
                         : cpMomentForBox(mass, size.x, size.y));
    cpBodySetType(&part->body, mass > 0 ? CP_BODY_TYPE_DYNAMIC : CP_BODY_TYPE_STATIC);
    cpBodySetUserData(&part->body, part);
    part->shape = is_circle ? cpCircleShapeNew(&part->body, size.x / 2, cpvzero)
                            : cpBoxShapeNew(&part->body, size.x, size.y, 0);
    cpShapeSetFriction(part->shape, part->state->friction);
    /* Contacts are named after this number, so it has to be the same in every tick. */
    memcpy(&space->shapeIDCounter, &part->id, sizeof space->shapeIDCounter);
}

static void enter_space(const physics *world, cpSpace *space, piece *part) {
    cpBody *body = &part->body;
    const instar_transform *place = part->transform;
    build_shape(space, part);
    cpBodySetPosition(body, cpv(place->position.x, place->position.y));
    cpBodySetAngle(body, 2 * cpfatan2(place->rotation.z, place->rotation.w));
    cpBodySetVelocity(body, cpv(part->state->velocity.x, part->state->velocity.y));
    cpBodySetAngularVelocity(body, part->state->spin);
    solver_note push = solver_memory_find(&world->memory, (solver_key){.first = part->id});
    body->v_bias = cpv(push.x, push.y);
    body->w_bias = push.turn;
    cpSpaceAddBody(space, body);
    cpSpaceAddShape(space, part->shape);
}

static void write_back(physics *world, const piece *part) {
    const cpBody *body = &part->body;
    if (part->state->mass > 0) {
        part->transform->position.x = (float)body->p.x;
        part->transform->position.y = (float)body->p.y;
        part->transform->rotation =
            (instar_quat){.z = (float)cpfsin(body->a / 2), .w = (float)cpfcos(body->a / 2)};
        part->state->velocity = (instar_vec2){(float)body->v.x, (float)body->v.y};
        part->state->spin = (float)body->w;
        solver_note push = {{.first = part->id}, body->v_bias.x, body->v_bias.y, body->w_bias};
        solver_memory_add(&world->learnt, push);
    }
}

/* Chipmunk may give a pair either way round. A contact's impulses are the same both ways. */
static solver_key contact_key(const cpArbiter *pair, int contact) {
    const piece *first = cpBodyGetUserData(pair->body_a);
    const piece *second = cpBodyGetUserData(pair->body_b);
    bool is_in_order = memcmp(&first->id, &second->id, sizeof first->id) < 0;
    return (solver_key){(is_in_order ? first : second)->id, (is_in_order ? second : first)->id,
                        pair->contacts[contact].hash};
}

static cpBool recall_impulses(cpArbiter *pair, cpSpace *space, cpDataPointer user) {
    (void)space;
    const physics *world = user;
    for (int i = 0; i < pair->count; i++) {
        solver_note impulses = solver_memory_find(&world->memory, contact_key(pair, i));
        pair->contacts[i].jnAcc = impulses.x;
        pair->contacts[i].jtAcc = impulses.y;
    }
    pair->state = CP_ARBITER_STATE_NORMAL; /* or they would not be applied */
    return cpTrue;
}

static void note_impulses(cpArbiter *pair, cpSpace *space, cpDataPointer user) {
    (void)space;
    physics *world = user;
    for (int i = 0; i < pair->count; i++) {
        const struct cpContact *contact = &pair->contacts[i];
        solver_memory_add(&world->learnt,
                          (solver_note){contact_key(pair, i), contact->jnAcc, contact->jtAcc, 0});
    }
}

static cpSpace *create_space(physics *world, double seconds) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, gravity);
    cpSpaceSetCollisionSlop(space, allowed_overlap);
    space->curr_dt = seconds; /* recalled impulses are scaled by the step before */
    cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(space);
    handler->preSolveFunc = recall_impulses;
    handler->postSolveFunc = note_impulses;
    handler->userData = world;
    return space;
}

/* The order of rows is state, so the bodies come in the same order after a restore. The pointers
 * stay good, since nothing is added or removed before the system returns. */
static size_t gather(const physics *world, instar_engine *engine, piece *parts) {
    size_t count = 0;
    instar_loop loop = instar_query_begin(engine, world->bodies);
    while (instar_loop_next(&loop)) {
        for (size_t i = 0; parts && i < loop.count; i++) {
            parts[count + i] = (piece){.id = instar_object_id(engine, instar_loop_object(&loop, i)),
                                       .transform = (instar_transform *)loop.columns[0].data + i,
                                       .state = (physics_body *)loop.columns[1].data + i,
                                       .outline = (const instar_shape *)loop.columns[2].data + i};
        }
        count += loop.count;
    }
    return count;
}

static void run(instar_engine *engine, double seconds, void *user) {
    physics *world = user;
    piece *parts = calloc(gather(world, engine, NULL) + 1, sizeof *parts);
    size_t count = parts ? gather(world, engine, parts) : 0;
    cpSpace *space = create_space(world, seconds);
    for (size_t i = 0; i < count; i++) {
        enter_space(world, space, &parts[i]);
    }
    world->learnt.count = 0;
    cpSpaceStep(space, seconds);
    cpSpaceFree(space);
    for (size_t i = 0; i < count; i++) {
        write_back(world, &parts[i]);
        cpShapeFree(parts[i].shape);
    }
    free(parts);
    solver_memory_sort(&world->learnt);
    solver_memory spare = world->memory;
    world->memory = world->learnt;
    world->learnt = spare;
}

static instar_type register_body(instar_engine *engine) {
    const instar_value zero = instar_value_number(0);
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(physics_body, mass), .default_value = instar_value_number(1), .min = zero,
         .description = "Kilograms. With zero, it never moves."},
        {INSTAR_FIELD(physics_body, friction), .default_value = instar_value_number(0.6),
         .min = zero, .description = "Zero is ice."},
        {INSTAR_FIELD(physics_body, velocity), .description = "Metres a second."},
        {INSTAR_FIELD(physics_body, spin), .description = "Radians a second."},
    };
    const instar_schema_desc desc = {
        .name = PHYSICS_BODY,
        INSTAR_STRUCT(physics_body, fields),
        .requirements = (const char *const[]){INSTAR_SHAPE},
        .requirement_count = 1,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

bool physics_start(physics *world, instar_engine *engine, bool is_stateful) {
    instar_query_desc terms = {
        .terms = {{.type = instar_engine_component_type(engine, INSTAR_TRANSFORM)},
                  {.type = register_body(engine)},
                  {.type = instar_engine_component_type(engine, INSTAR_SHAPE), .read_only = true}}};
    world->bodies = instar_query_create(engine, &terms);
    instar_system_desc system = {.name = "physics", .run = run, .user = world};
    if (is_stateful) {
        solver_memory_join_snapshots(&system);
    }
    return world->bodies.id != 0 && instar_system_add(engine, &system).id != 0;
}

void physics_free(physics *world) {
    free(world->memory.notes);
    free(world->learnt.notes);
}
