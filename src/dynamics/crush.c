#include "dynamics/crush.h"

#include "dynamics/graph.h"
#include "dynamics/manifold.h"

// m/s that the force alone would give in a substep. At 60 Hz that is 2,400 times a body's weight.
#define CRUSHING_SPEED 50.0f

static bool is_crushed(const State *state, uint32_t body, float force) {
    const Settings *settings = &state->awake.settings;
    const Place place = place_of(state, body);
    return is_dynamic(place) && is_awake(place) &&
           force * mover_at(state, place)->inverse_mass * (float)settings->step_length >
               CRUSHING_SPEED * (float)settings->substeps;
}

static void relieve(State *state, uint32_t body) {
    Awake *awake = &state->awake;
    for (uint32_t i = 0; i < awake->links.count; i++)
        if (awake->links.items[i].bodies[0] == body || awake->links.items[i].bodies[1] == body)
            unload_manifold(&awake->manifolds.items[i]);
    FOR_ACTIVE_JOINTS(active, state, body) { unload(&awake->joints.items[active].load); }
}

void cn_relieve_if_crushed(State *state, const Pair *pair) {
    float force = 0;
    FOR_MANIFOLDS(index, &state->awake, pair) {
        for (int i = 0; i < MAX_POINTS; i++) force += state->awake.manifolds.items[index].forces[i];
    }
    for (int side = 0; side < 2 && force > 0; side++)
        if (is_crushed(state, pair->bodies[side], force)) relieve(state, pair->bodies[side]);
}
