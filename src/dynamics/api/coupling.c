// Adding a coupling.
#include "dynamics/api/calls.h"

cairn_coupling_def cairn_coupling_defaults(void) { return (cairn_coupling_def){.cookie = DEF_COOKIE}; }

static bool check_def(cairn_world *world, const cairn_coupling_def *def) {
    cairn_error *error = &world->last_error;
    if (!world->couplings.open)
        return cn_fail(error, CAIRN_UNSUPPORTED, "only a module's before_step may add a coupling");
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_coupling_defaults", def->cookie) ||
        !cn_check_range(error, "body_count", def->body_count, 1, CAIRN_MAX_COUPLED_BODIES) ||
        !cn_check_not_null(error, "bodies", def->bodies) ||
        !cn_mark_listed(world, def->bodies, def->body_count))
        return false;
    for (uint32_t i = 0; i < def->body_count; i++)
        world->state.sleeping.places.items[index_in(def->bodies[i])] &= ~(Place)PLACE_LISTED;
    return true;
}

static bool reserve(Memory *memory, Couplings *couplings, uint32_t members) {
    return array_reserve_more(memory, &couplings->list, 1) &&
           array_reserve_more(memory, &couplings->members, members) &&
           array_reserve(memory, &couplings->views, couplings->members.capacity) &&
           array_reserve(memory, &couplings->ties, couplings->members.capacity);
}

cairn_status cairn_world_add_coupling(cairn_world *world, const cairn_coupling_def *def) {
    if (!cn_may_change(world) || !check_def(world, def) ||
        !(reserve(&world->memory, &world->couplings, def->body_count) ||
          cn_fail_memory(&world->last_error, "adding a coupling")))
        return refusal(world);
    Couplings *couplings = &world->couplings;
    *array_push(&couplings->list) =
        (Coupling){def->start,      def->solve, def->context, couplings->members.count,
                   def->body_count, NONE,       NONE,         def->holds};
    for (uint32_t i = 0; i < def->body_count; i++)
        *array_push(&couplings->members) = (Coupled){.handle = def->bodies[i]};
    return CAIRN_OK;
}
