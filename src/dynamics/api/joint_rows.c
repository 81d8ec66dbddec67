// The rows of custom joints.
#include "dynamics/api/joint_defs.h"

#include <string.h>

cairn_joint_row cairn_joint_row_defaults(void) {
    return (cairn_joint_row){
        .cookie = DEF_COOKIE, .min_force = -INFINITY, .max_force = INFINITY, .bound_row = -1};
}

// ---- Checking

static bool check_terms(cairn_world *world, const cairn_joint_row *row, uint32_t bodies[JOINT_SIDES]) {
    static const char *const fields[JOINT_SIDES] = {"a.body", "b.body", "c.body"};
    const cairn_row_term *terms[JOINT_SIDES] = {&row->a, &row->b, &row->c};
    cairn_error *error = &world->last_error;
    for (int side = 0; side < JOINT_SIDES; side++)
        if (!cn_check_vector(error, "linear", terms[side]->linear, -GREATEST_TERM, GREATEST_TERM) ||
            !cn_check_vector(error, "angular", terms[side]->angular, -GREATEST_TERM, GREATEST_TERM))
            return cn_fail_within(error, "%c", 'a' + side);
    return cn_find_joint_bodies(world, (cairn_body[]){row->a.body, row->b.body, row->c.body}, fields, bodies);
}

bool cn_check_row(cairn_error *error, const cairn_joint_row *row, uint32_t index, uint32_t count) {
    return cn_check_range(error, "speed", (double)row->speed, -GREATEST_SPEED, GREATEST_SPEED) &&
           cn_check_range(error, "error", (double)row->error, -GREATEST_POSITION, GREATEST_POSITION) &&
           cn_check_range(error, "min_force", (double)row->min_force, (double)-INFINITY, GREATEST_FORCE) &&
           cn_check_range(error, "max_force", (double)row->max_force,
                          (double)max_f(row->min_force, (float)-GREATEST_FORCE), (double)INFINITY) &&
           cn_check_range(error, "bound_row", row->bound_row, -1, count - 1) &&
           ((uint32_t)row->bound_row != index ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "bound_row is the row itself")) &&
           cn_check_range(error, "bound_share", (double)row->bound_share, 0, GREATEST_TERM) &&
           cn_check_spring(error, row->spring);
}

static bool check_rows(cairn_world *world, const cairn_joint_row *rows, uint32_t count,
                       uint32_t bodies[][JOINT_SIDES]) {
    cairn_error *error = &world->last_error;
    if (count > CAIRN_MAX_JOINT_ROWS)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "count is %u, but a joint has at most %d rows", count,
                       CAIRN_MAX_JOINT_ROWS);
    if (count && !cn_check_not_null(error, "rows", rows)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!cn_check_cookie(error, "cairn_joint_row_defaults", rows[i].cookie)) return false;
        if (!check_terms(world, &rows[i], bodies[i]) || !cn_check_row(error, &rows[i], i, count))
            return cn_fail_within(error, "rows[%u]", i);
    }
    return true;
}

// ---- Replacing

// Gives the joint `count` rows, and lists them. Those that are new are on no bodies.
static bool resize(cairn_world *world, uint32_t owner, uint32_t count,
                   uint32_t indices[CAIRN_MAX_JOINT_ROWS]) {
    State *state = &world->state;
    uint32_t kept = 0;
    FOR_ROWS(row, state, owner) {
        if (kept < count) indices[kept++] = row;
    }
    if (!cn_check_room(&world->last_error, "joints and rows", state->catalog.joints.count,
                       &state->catalog.free_joints, count - kept))
        return false;
    if (!cn_reserve_joints(&world->memory, state, count - kept))
        return cn_fail_memory(&world->last_error, "adding rows");
    cn_drop_rows(state, kept ? indices[kept - 1] : owner);
    const Joint joint = {.bodies = {NONE, NONE, NONE},
                         .kind = CUSTOM_ROW,
                         .collide = true,
                         .enabled = state->catalog.joints.items[owner].enabled};
    const JointDetail detail = {.strength = state->catalog.joint_details.items[owner].strength,
                                .next_row = NONE,
                                .row = {.owner = owner, .bound = NONE}};
    for (uint32_t i = kept; i < count; i++)
        state->catalog.joint_details.items[i ? indices[i - 1] : owner].next_row = indices[i] =
            cn_add_joint(state, &joint, &detail);
    return true;
}

static bool same_row(const cairn_joint_row *a, const cairn_joint_row *b) {
    const size_t start = offsetof(cairn_joint_row, a); // there is no padding from here on
    return memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start) == 0;
}

cairn_status cairn_joint_set_rows(cairn_world *world, cairn_joint joint, const cairn_joint_row *rows,
                                  uint32_t count) {
    const uint32_t owner = joint_to_change(world, joint);
    uint32_t bodies[CAIRN_MAX_JOINT_ROWS][JOINT_SIDES], indices[CAIRN_MAX_JOINT_ROWS] = {0};
    if (owner == NONE ||
        !cn_check_joint_kind(&world->last_error, &world->state.catalog.joints.items[owner],
                             CAIRN_JOINT_CUSTOM) ||
        !check_rows(world, rows, count, bodies) || !resize(world, owner, count, indices))
        return refusal(world);
    State *state = &world->state;
    for (uint32_t i = 0; i < count; i++) {
        JointDetail *detail = &state->catalog.joint_details.items[indices[i]];
        mark_joint(state, indices[i]);
        load_of(state, indices[i])->drift = 0;
        if (detail->row.given.cookie && same_row(&detail->row.given, &rows[i])) continue;
        detail->row.given = rows[i];
        detail->row.bound = rows[i].bound_row < 0 ? NONE : indices[rows[i].bound_row];
        cn_move_joint(state, indices[i], bodies[i]);
        cn_review_row(state, indices[i]);
    }
    return CAIRN_OK;
}

// ---- Reading

static uint32_t list_rows(const cairn_world *world, cairn_joint joint, cairn_joint_row *rows, float *forces,
                          uint32_t capacity) {
    const uint32_t owner = find_joint(world, joint);
    uint32_t count = 0;
    if (owner == NONE) return 0;
    FOR_ROWS(row, &world->state, owner) {
        if (rows && count < capacity) rows[count] = world->state.catalog.joint_details.items[row].row.given;
        if (forces && count < capacity) forces[count] = load_of(&world->state, row)->forces[0];
        count++;
    }
    return count;
}

uint32_t cairn_joint_rows(const cairn_world *world, cairn_joint joint, cairn_joint_row *rows,
                          uint32_t capacity) {
    return list_rows(world, joint, rows, NULL, capacity);
}

uint32_t cairn_joint_row_forces(const cairn_world *world, cairn_joint joint, float *forces,
                                uint32_t capacity) {
    return list_rows(world, joint, NULL, forces, capacity);
}
