#include "dynamics/couplings.h"

#include "dynamics/handles.h"
#include "dynamics/sleep.h"

#include <string.h>

// The mover of one of its awake dynamic bodies; NONE if it has none, or has lost a body.
static uint32_t find_places(const State *state, Coupled *members, uint32_t count) {
    uint32_t mover = NONE;
    for (Coupled *member = members; member < members + count; member++) {
        const uint32_t body = body_of_handle(state, member->handle);
        member->place = place_of(state, body);
        if (body == NONE || member->place & PLACE_DISABLED) return NONE;
        if (is_awake_dynamic(member->place)) mover = member->place & PLACE_INDEX;
    }
    return mover;
}

void cn_wake_for_couplings(State *state, const Couplings *couplings) {
    for (uint32_t i = 0; i < couplings->list.count; i++) {
        const Coupling *coupling = &couplings->list.items[i];
        Coupled *members = couplings->members.items + coupling->first;
        if (coupling->count == 1 || find_places(state, members, coupling->count) == NONE) continue;
        for (uint32_t k = 0; k < coupling->count; k++) flag_if_dynamic(state, index_in(members[k].handle));
    }
}

// ---- Islands

// Returns whether the last step had another in that place.
static bool put_tie(Couplings *couplings, uint32_t at, Tie tie) {
    const bool differs =
        at >= couplings->ties.count || memcmp(&couplings->ties.items[at], &tie, sizeof tie) != 0;
    couplings->ties.items[at] = tie;
    return differs;
}

bool cn_tie_couplings(const State *state, Couplings *couplings) {
    uint32_t count = 0;
    bool changed = false;
    for (uint32_t i = 0; i < couplings->list.count; i++) {
        Coupling *coupling = &couplings->list.items[i];
        Coupled *members = couplings->members.items + coupling->first;
        const uint32_t mover = coupling->mover = find_places(state, members, coupling->count);
        for (uint32_t k = 0; k < coupling->count && mover != NONE; k++) {
            const uint32_t other = members[k].place & PLACE_INDEX;
            if (is_dynamic(members[k].place))
                changed |=
                    put_tie(couplings, count++, (Tie){mover, other == mover ? NONE : other, coupling->holds});
        }
    }
    changed |= count != couplings->ties.count;
    couplings->ties.count = count;
    return changed;
}

// ---- Substeps

static cairn_coupled_body view_of(const Pass *pass, const Coupled *member) {
    if (member->slot == NONE) {
        const Mover *mover = mover_at(pass->state, member->place);
        if (!mover) return (cairn_coupled_body){.velocity = {0, 0, 0}};
        const float elapsed = (float)pass->kicks * pass->h;
        return (cairn_coupled_body){vec_export(mover->velocity), vec_export(mover->spin),
                                    vec_export(vec_scale(mover->velocity, elapsed)),
                                    .turned = vec_export(vec_scale(mover->spin, elapsed))};
    }
    const Screw *velocity = &pass->bodies.velocity[member->slot], *moved = &pass->bodies.moved[member->slot];
    const Response *response = &pass->bodies.response[member->slot];
    const Vec3 diagonal = response->diagonal, products = response->products;
    return (cairn_coupled_body){vec_export(velocity->linear),
                                vec_export(velocity->angular),
                                vec_export(moved->linear),
                                vec_export(moved->angular),
                                vec_export(response->inverse_masses),
                                {diagonal.x, diagonal.y, diagonal.z, products.x, products.y, products.z}};
}

static void call(const Pass *pass, const Couplings *couplings, const Coupling *coupling,
                 cairn_coupling_function *function) {
    if (!function) return;
    const Coupled *members = couplings->members.items + coupling->first;
    cairn_coupled_body *views = couplings->views.items + coupling->first;
    for (uint32_t i = 0; i < coupling->count; i++) views[i] = view_of(pass, &members[i]);
    function(coupling->context, &(cairn_substep){pass->kicks, pass->kick, 2 * pass->lead}, views);
    for (uint32_t i = 0; i < coupling->count; i++)
        if (members[i].slot != NONE)
            pass->bodies.velocity[members[i].slot] =
                (Screw){vec_import(views[i].velocity), 0, vec_import(views[i].angular_velocity), 0};
}

void cn_call_couplings(const Pass *pass, const Couplings *couplings, uint32_t first) {
    const Coupling *list = couplings->list.items;
    for (uint32_t i = first; i != NONE && pass->kicks == 0; i = list[i].next)
        call(pass, couplings, &list[i], list[i].start);
    for (uint32_t i = first; i != NONE; i = list[i].next) call(pass, couplings, &list[i], list[i].solve);
}

void cn_release_couplings(Memory *memory, Couplings *couplings) {
    array_release(memory, &couplings->list);
    array_release(memory, &couplings->members);
    array_release(memory, &couplings->views);
    array_release(memory, &couplings->ties);
    array_release(memory, &couplings->first_in_batch);
}
