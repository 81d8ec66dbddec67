// What the game tells a world about contacts: which algorithms find them, and those that it has found itself.
#include "dynamics/api/calls.h"
#include "dynamics/contact_edit.h"
#include "dynamics/manifold.h"

cairn_status cairn_world_set_dispatch(cairn_world *world, const cairn_dispatch *dispatch) {
    if (!cn_may_change(world) || !cn_check_dispatch(&world->last_error, dispatch)) return refusal(world);
    State *state = &world->state;
    world->rules.has_dispatch = dispatch != NULL;
    if (dispatch) world->rules.dispatch = *dispatch;
    for (uint32_t body = 0; body < state->catalog.bodies.count; body++)
        if (!(place_of(state, body) & PLACE_STATIC)) cn_disturb_body(state, body);
    return CAIRN_OK;
}

cairn_dispatch cairn_world_dispatch(const cairn_world *world) {
    return world && world->rules.has_dispatch ? world->rules.dispatch : cairn_dispatch_defaults();
}

float cairn_combine_friction(const cairn_material *a, const cairn_material *b) {
    if (!a || !b) return 0;
    const FloatMode host = cn_float_mode_enter();
    const float friction = combine(friction_rule(a, b), a->friction, b->friction);
    cn_float_mode_leave(host);
    return friction;
}

// ---- Supplying

// m from its body's origin.
#define FARTHEST_POINT 1e7

cairn_contact_def cairn_contact_defaults(void) {
    return (cairn_contact_def){DEF_COOKIE, .material.friction = cairn_collider_defaults().material.friction};
}

static bool check_patch(cairn_error *error, const cairn_patch *patch, Point origin) {
    if (!cn_check_range(error, "patch.count", patch->count, 1, MAX_POINTS) ||
        !cn_check_range(error, "the length of patch.normal",
                        precise_length(precise(vec_import(patch->normal))), 1e-5, 1e5))
        return false;
    for (uint32_t i = 0; i < patch->count; i++)
        if (!cn_check_range(error, "a point's distance from the body",
                            precise_length(precise_sub(patch->points[i], origin)), 0, FARTHEST_POINT) ||
            !cn_check_range(error, "a gap", (double)patch->gaps[i], (double)-GREATEST_VERTEX,
                            (double)GREATEST_VERTEX))
            return false;
    return true;
}

static bool check_contact(cairn_world *world, const cairn_contact_def *def) {
    cairn_error *error = &world->last_error;
    if (!cn_check_cookie(error, "cairn_contact_defaults", def->cookie)) return false;
    if (def->body_a.id == def->body_b.id)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "body_a and body_b are %s",
                       def->body_a.id ? "the same body" : "both null");
    const uint32_t a = def->body_a.id ? cn_find(world, BODY_HANDLE, def->body_a.id, "body_a") : NONE;
    if (def->body_a.id && a == NONE) return false;
    const uint32_t b = def->body_b.id ? cn_find(world, BODY_HANDLE, def->body_b.id, "body_b") : a;
    const uint32_t moving = b != NONE && place_of(&world->state, b) & PLACE_STATIC && a != NONE ? a : b;
    return b != NONE && check_patch(error, &def->patch, pose_of(&world->state, moving)->position) &&
           cn_check_contact_material(error, &def->material);
}

static bool supply(cairn_world *world, const cairn_contact_def *defs, uint32_t count) {
    Awake *awake = &world->state.awake;
    if (!cn_check_room(&world->last_error, "supplied contacts",
                       awake->supplied.count - awake->supplied_before, &(FreeList){0}, count) ||
        (count && !cn_check_not_null(&world->last_error, "defs", defs)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!check_contact(world, &defs[i])) return cn_fail_at(&world->last_error, "defs", i);
    if (!array_reserve_more(&world->memory, &awake->supplied, count))
        return cn_fail_memory(&world->last_error, "adding contacts");
    for (uint32_t i = 0; i < count; i++)
        *array_push(&awake->supplied) =
            (Supplied){{defs[i].body_a, defs[i].body_b}, defs[i].patch, defs[i].material, .index = NONE};
    return true;
}

cairn_status cairn_world_add_contacts(cairn_world *world, const cairn_contact_def *defs, uint32_t count) {
    const FloatMode host = cn_float_mode_enter();
    const bool done = cn_may_change(world) && supply(world, defs, count);
    cn_float_mode_leave(host);
    return done ? CAIRN_OK : refusal(world);
}
