#include "dynamics/contact_edit.h"

#include "core/error.h"

#define GREATEST_ROLLING_ARM 1e9 // m

bool cn_check_contact_material(cairn_error *error, const cairn_contact_material *material) {
    // Two belts may run against each other, and along any diagonal.
    const double speed = 4 * GREATEST_SPEED;
    return cn_check_range(error, "material.friction", (double)material->friction, 0, GREATEST_FRICTION) &&
           cn_check_range(error, "material.static_friction", (double)material->static_friction, 0,
                          GREATEST_FRICTION) &&
           cn_check_range(error, "material.restitution", (double)material->restitution, 0, 1) &&
           cn_check_range(error, "material.rolling_arm", (double)material->rolling_arm, 0,
                          GREATEST_ROLLING_ARM) &&
           cn_check_vector(error, "material.surface_velocity", material->surface_velocity, -speed, speed);
}

static bool same_patch(const cairn_patch *a, const cairn_patch *b) {
    bool same = a->count == b->count && vec_is_zero(vec_sub(vec_import(a->normal), vec_import(b->normal)));
    for (uint32_t i = 0; i < a->count && same; i++)
        same = a->gaps[i] == b->gaps[i] && vec_is_zero(vec_between(a->points[i], b->points[i]));
    return same;
}

bool cn_edit_contact(const State *state, const Rules *rules, const Pair *pair, Point origin, Patch *patch,
                     cairn_contact_material *material, PairChange *change) {
    if (!rules->callbacks.contact) return true;
    const cairn_patch found = cn_export_patch(patch, origin);
    cairn_contact contact = contact_between(state, pair);
    contact.patch = found, contact.material = *material;
    contact.material_a = patch->materials[0]->user_id, contact.material_b = patch->materials[1]->user_id;
    change->slack = -1; // the answer may differ in the next step
    if (!rules->callbacks.contact(rules->callbacks.context, rules->world, &contact)) {
        change->waived = true;
        return false;
    }
    const bool moved = !same_patch(&found, &contact.patch);
    Patch edited = *patch;
    if (!cn_check_contact_material(NULL, &contact.material) ||
        (moved && !cn_import_patch(&contact.patch, origin, &edited))) {
        change->bad_edit = true;
        return true;
    }
    *patch = edited, *material = contact.material;
    change->waived |= moved;
    return true;
}
