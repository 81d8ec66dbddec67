// A group's equations go body by body, in the order of its members: each body's contacts, and then its
// joints.
#include "dynamics/solver/direct_plan.h"

#include "dynamics/joints/forms.h"

typedef struct {
    const State *state;
    const Islands *islands;
    const Groups *groups;
    DirectPlan *plan;
    uint32_t first;          // equation of the group
    uint32_t first_anchored; // that is on a body which is not dynamic
    bool driven;
    uint64_t entries; // how far back they reach, summed
    double work;      // and the squares of that
} Layout;

static DirectBody *body_at(const Layout *layout, Place place) {
    return is_dynamic(place) ? &layout->plan->bodies.items[place & PLACE_INDEX] : NULL;
}

// Equations that share bodies form sets, by union-find. A set's name is its earliest equation.
static uint32_t set_of(Equation *equations, uint32_t index) {
    while (equations[index].linked != index)
        index = equations[index].linked = equations[equations[index].linked].linked;
    return index;
}

// Adds a constraint to the set of those on one of its bodies, of which `*first` is the first. That may be
// left from an earlier group, if the body touches several. Returns whether it was in the set already.
static bool link_through(const Layout *layout, uint32_t *first, uint32_t constraint) {
    Equation *equations = layout->plan->equations.items;
    if (*first < layout->first || *first == NONE) {
        *first = constraint;
        return false;
    }
    const uint32_t a = set_of(equations, *first), b = set_of(equations, constraint);
    equations[max_u32(a, b)].linked = min_u32(a, b);
    return a == b;
}

// Returns the first. All that is not dynamic counts as one body, to which one with locks is linked already.
static uint32_t add_equations(Layout *layout, const Place *places, int sides, uint32_t count) {
    DirectPlan *plan = layout->plan;
    const uint32_t first = plan->equations.count;
    uint32_t earliest = first;
    bool closes_loop = false, anchored = false;
    plan->equations.items[first].linked = first;
    for (int side = 0; side < sides; side++) {
        DirectBody *body = body_at(layout, places[side]);
        const bool locked = body && mover_at(layout->state, places[side])->locks;
        anchored |= !body || locked, closes_loop |= locked;
        layout->driven |= !body && is_awake(places[side]);
        if (!body) continue;
        closes_loop |= link_through(layout, &body->first_equation, first);
        earliest = min_u32(earliest, body->first_equation);
    }
    if (anchored) closes_loop |= link_through(layout, &layout->first_anchored, first);
    const uint32_t linked = plan->equations.items[first].linked;
    for (uint32_t i = 0, reach = first - earliest; i < count; i++, reach++) {
        // A manifold's later points may repeat its first two.
        *array_push(&plan->equations) = (Equation){
            .reach = reach, .linked = linked, .closes_loop = closes_loop || (count == MAX_POINTS && i > 1)};
        layout->entries += reach, layout->work += (double)reach * reach;
    }
    return first;
}

static void lay_out(Layout *layout, const uint32_t *members, uint32_t count, uint32_t most_contacts) {
    DirectPlan *plan = layout->plan;
    const Awake *awake = &layout->state->awake;
    for (const uint32_t *member = members; member < members + count; member++) {
        const DirectBody *body = &plan->bodies.items[*member];
        for (uint32_t i = 0; i < min_u32(body->contact_count, most_contacts); i++)
            plan->contact_equations.items[body->contacts[i]] = add_equations(
                layout, layout->islands->manifold_ends.items[body->contacts[i]].places, 2, MAX_POINTS);
        FOR_ACTIVE_JOINTS(active, layout->state, awake->movers.items[*member].body) {
            PlannedJoint *joint = &plan->joints.items[active];
            if (joint->equation != NONE) continue;
            joint->form = awake->joints.items[active].traits.row_form, joint->repeats = 1;
            joint->equation = add_equations(layout, layout->islands->joint_ends.items[active].places,
                                            shape_of(joint->form).sides, shape_of(joint->form).rows);
        }
    }
}

static void forget_ends(const Layout *layout, const Place *places, int sides) {
    for (int side = 0; side < sides; side++)
        if (is_dynamic(places[side])) body_at(layout, places[side])->first_equation = NONE;
}

static void undo(Layout *layout, const Group *group) {
    const Groups *groups = layout->groups;
    DirectPlan *plan = layout->plan;
    for (uint32_t i = 0; i < group->joints; i++)
        plan->joints.items[groups->joints.items[group->first_joint + i].active].equation = NONE;
    for (uint32_t i = 0; i < group->members; i++) {
        DirectBody *body = &plan->bodies.items[groups->members.items[group->first_member + i]];
        body->first_equation = NONE;
        for (const uint32_t *contact = body->contacts; contact < body->contacts + body->contact_count;
             contact++) {
            plan->contact_equations.items[*contact] = NONE;
            forget_ends(layout, layout->islands->manifold_ends.items[*contact].places, 2);
        }
    }
    plan->equations.count = layout->first;
    layout->entries = 0, layout->work = 0, layout->first_anchored = NONE;
}

// Contacts can make a group too wide: a heap on one of its bodies, or a coil that ties distant parts
// together. It then takes fewer of each body's, or none.
static void plan_group(Layout layout, const Group *group) {
    DirectPlan *plan = layout.plan;
    const uint32_t *members = layout.groups->members.items + group->first_member;
    layout.first = plan->equations.count;
    for (uint32_t most_contacts = CONTACTS_A_BODY;; most_contacts /= 2) {
        lay_out(&layout, members, group->members, most_contacts);
        if (most_contacts == 0 || is_narrow(layout.work, plan->equations.count - layout.first)) break;
        undo(&layout, group);
    }
    const uint32_t count = plan->equations.count - layout.first;
    const size_t size = cn_direct_scratch_size(count, layout.entries);
    *array_push(&plan->groups) = (DirectGroup){layout.first, count, members[0], layout.driven, NONE};
    if (size > plan->scratch_size) plan->scratch_size = size;
}

static void hand_out_contacts(const Layout *layout) {
    for (uint32_t i = 0; i < layout->islands->manifold_ends.count; i++) {
        layout->plan->contact_equations.items[i] = NONE;
        for (int side = 2; side--;) {
            DirectBody *body = body_at(layout, layout->islands->manifold_ends.items[i].places[side]);
            if (!body || body->contact_count >= CONTACTS_A_BODY) continue;
            body->contacts[body->contact_count++] = i;
            break;
        }
    }
}

bool cn_plan_directly(const State *state, const Islands *islands, const Groups *groups, Memory *memory,
                      DirectPlan *plan) {
    const Awake *awake = &state->awake;
    const Group *list = groups->list.items;
    plan->groups.count = plan->equations.count = 0, plan->scratch_size = 0;
    if (!array_reserve(memory, &plan->joints, awake->joints.count)) return false;
    for (uint32_t i = 0; i < awake->joints.count; i++) {
        const JointTraits traits = awake->joints.items[i].traits;
        const uint8_t repeats = groups->repeats.items[i];
        plan->joints.items[i] = (PlannedJoint){
            NONE, FIXED_SLOT, repeats > 1 && traits.form == DISTANCE_FORM ? TAUT_FORM : traits.form, repeats};
    }
    uint64_t most_equations = 0;
    for (uint32_t i = 0; i < groups->list.count; i++)
        if (list[i].direct)
            most_equations +=
                (uint64_t)list[i].joints * MAX_ROWS +
                (uint64_t)MAX_POINTS * min_u32(list[i].members * CONTACTS_A_BODY, awake->links.count);
    if (most_equations == 0) return true;
    if (!array_reserve(memory, &plan->groups, groups->list.count) ||
        !array_reserve(memory, &plan->equations, most_equations) ||
        !array_reserve(memory, &plan->contact_equations, awake->links.count) ||
        !array_reserve(memory, &plan->bodies, awake->movers.count))
        return false;
    for (uint32_t i = 0; i < awake->movers.count; i++)
        plan->bodies.items[i].first_equation = plan->bodies.items[i].contact_count = NONE;
    for (const Group *group = list; group < list + groups->list.count; group++)
        for (uint32_t i = 0; i < group->members && group->direct; i++)
            plan->bodies.items[groups->members.items[group->first_member + i]].contact_count = 0;
    const Layout layout = {
        .state = state, .islands = islands, .groups = groups, .plan = plan, .first_anchored = NONE};
    hand_out_contacts(&layout);
    for (const Group *group = list; group < list + groups->list.count; group++)
        if (group->direct) plan_group(layout, group);
    return true;
}

void cn_release_direct_plan(Memory *memory, DirectPlan *plan) {
    array_release(memory, &plan->joints);
    array_release(memory, &plan->groups);
    array_release(memory, &plan->equations);
    array_release(memory, &plan->contact_equations);
    array_release(memory, &plan->bodies);
}
