#include "dynamics/graph.h"

// ---- Movers

static void set_place_index(State *state, uint32_t body, uint32_t index) {
    Place *place = edit_place(state, body);
    *place = (*place & (PLACE_KINEMATIC | PLACE_MARKS)) | index;
}

bool cn_reserve_movers(Memory *memory, Awake *awake, uint32_t extra) {
    return array_reserve_more(memory, &awake->movers, extra) &&
           array_reserve_more(memory, &awake->motions, extra);
}

void cn_add_mover(State *state, const Mover *mover) {
    Awake *awake = &state->awake;
    set_place_index(state, mover->body, awake->movers.count);
    Mover *added = array_push(&awake->movers);
    *added = *mover;
    added->leeway = -1;
    added->rest_time = 0;
    *array_push(&awake->motions) = (Motion){0};
    awake->has_stale_bounds = true;
    note_joints_changed(awake);
}

void cn_remove_mover(State *state, uint32_t index) {
    Awake *awake = &state->awake;
    const uint32_t last = awake->motions.count = --awake->movers.count;
    note_joints_changed(awake);
    if (index == last) return;
    awake->movers.items[index] = awake->movers.items[last];
    awake->motions.items[index] = awake->motions.items[last];
    set_place_index(state, awake->movers.items[index].body, index);
}

// ---- Proxies

bool cn_reserve_proxies(Memory *memory, Awake *awake, uint32_t extra) {
    return array_reserve_more(memory, &awake->proxy_colliders, extra) &&
           array_reserve_more(memory, &awake->boxes, extra) &&
           array_reserve_more(memory, &awake->moved, extra) &&
           cn_tree_reserve(memory, &awake->tree, awake->boxes.count + extra, extra);
}

static void set_proxy(State *state, uint32_t collider, uint32_t proxy) {
    mark_record(&state->sleeping.changed.proxies, collider);
    state->sleeping.proxies.items[collider] = proxy;
}

void cn_add_proxy(State *state, uint32_t collider, Bounds box) {
    Awake *awake = &state->awake;
    set_proxy(state, collider, awake->boxes.count);
    cn_tree_insert(&awake->tree, awake->boxes.count, box);
    *array_push(&awake->proxy_colliders) = collider;
    *array_push(&awake->boxes) = box;
    *array_push(&awake->moved) = true;
}

void cn_remove_proxy(State *state, uint32_t collider) {
    Awake *awake = &state->awake;
    const uint32_t proxy = state->sleeping.proxies.items[collider];
    const uint32_t last = awake->proxy_colliders.count = awake->moved.count = --awake->boxes.count;
    cn_tree_remove(&awake->tree, proxy);
    if (proxy == last) return;
    cn_tree_rename(&awake->tree, last, proxy);
    awake->proxy_colliders.items[proxy] = awake->proxy_colliders.items[last];
    awake->boxes.items[proxy] = awake->boxes.items[last];
    awake->moved.items[proxy] = true; // a broad phase may remember the box that was here
    set_proxy(state, awake->proxy_colliders.items[proxy], proxy);
}

Bounds cn_collider_box(const State *state, uint32_t collider) {
    const Place place = place_of(state, state->catalog.colliders.items[collider].body);
    if (is_awake(place)) return state->awake.boxes.items[state->sleeping.proxies.items[collider]];
    return tree_bounds(place & PLACE_STATIC ? &state->catalog.tree : &state->sleeping.tree, collider);
}

typedef struct {
    const Awake *awake;
    LeafVisitor *visit;
    void *context;
} ProxyVisit;

static bool visit_proxy(void *context, uint32_t proxy) {
    const ProxyVisit *through = context;
    return through->visit(through->context, through->awake->proxy_colliders.items[proxy]);
}

void cn_visit_colliders(const State *state, Bounds bounds, LeafVisitor *visit, void *context) {
    cn_tree_query(&state->catalog.tree, bounds, visit, context);
    cn_tree_query(&state->sleeping.tree, bounds, visit, context);
    cn_tree_query(&state->awake.tree, bounds, visit_proxy, &(ProxyVisit){&state->awake, visit, context});
}

// ---- Pairs

bool cn_reserve_pairs(Memory *memory, Awake *awake, uint32_t extra) {
    if (extra) mark_all(&awake->changed_pairing); // the keys may be dealt out afresh
    return array_reserve_more(memory, &awake->pairs, extra) &&
           array_reserve_more(memory, &awake->caches, extra) &&
           array_reserve_more(memory, &awake->watch_places, extra) &&
           array_reserve(memory, &awake->watched, (uint64_t)awake->pairs.count + extra) &&
           cn_key_set_reserve(memory, &awake->pair_keys, extra);
}

void cn_list_as_watched(Awake *awake, uint32_t index) {
    mark_all(&awake->changed_pairing);
    awake->pairs.items[index].watched = true;
    awake->watch_places.items[index] = awake->watched.count;
    *array_push(&awake->watched) = index;
}

void cn_watch_pair(Awake *awake, uint32_t index) {
    enum { WATCHING = CAIRN_SENSOR | CAIRN_REPORT_CONTACTS | CAIRN_REPORT_IMPACTS | CAIRN_EDIT_CONTACTS };
    const Pair *pair = &awake->pairs.items[index];
    if (!pair->watched && (pair->flags & WATCHING || pair->touching)) cn_list_as_watched(awake, index);
}

static void unwatch_pair(Awake *awake, uint32_t index) {
    const uint32_t place = awake->watch_places.items[index],
                   last = awake->watched.items[--awake->watched.count];
    awake->watched.items[place] = last;
    awake->watch_places.items[last] = place;
}

void cn_add_pair(Awake *awake, Pair pair, CollisionCache cache) {
    mark_all(&awake->changed_pairing);
    pair.manifold = NONE;
    pair.watched = false;
    pair.step = (uint32_t)awake->steps;
    key_set_add(&awake->pair_keys, key_of_pair(&pair));
    *array_push(&awake->pairs) = pair;
    *array_push(&awake->caches) = cache;
    *array_push(&awake->watch_places) = NONE;
    cn_watch_pair(awake, awake->pairs.count - 1);
}

void cn_remove_pair(Awake *awake, uint32_t index) {
    Pair *pair = &awake->pairs.items[index];
    const uint32_t last = awake->caches.count = awake->watch_places.count = --awake->pairs.count;
    mark_all(&awake->changed_pairing);
    if (pair->watched) unwatch_pair(awake, index);
    cn_key_set_remove(&awake->pair_keys, key_of_pair(pair));
    if (index == last) return;
    *pair = awake->pairs.items[last];
    if (pair->watched)
        awake->watched.items[awake->watch_places.items[index] = awake->watch_places.items[last]] = index;
    awake->caches.items[index] = awake->caches.items[last];
    for (uint32_t i = pair->manifold; i != NONE; i = awake->links.items[i].next)
        awake->links.items[i].pair = index;
}

// ---- Manifolds

bool cn_reserve_manifolds(Memory *memory, Awake *awake, uint32_t extra) {
    return array_reserve_more(memory, &awake->manifolds, extra) &&
           array_reserve_more(memory, &awake->links, extra);
}

// What points to `manifold` in a pair's chain; for NONE, the chain's end.
static uint32_t *pointer_to(Awake *awake, uint32_t pair, uint32_t manifold) {
    uint32_t *pointer = &awake->pairs.items[pair].manifold;
    while (*pointer != manifold) pointer = &awake->links.items[*pointer].next;
    return pointer;
}

void cn_add_manifold(Awake *awake, uint32_t pair, const Manifold *manifold, uint8_t colour) {
    const uint32_t *bodies = awake->pairs.items[pair].bodies;
    mark_all(&awake->changed_pairing);
    *pointer_to(awake, pair, NONE) = awake->links.count;
    *array_push(&awake->links) =
        (Link){{bodies[0], bodies[1]}, pair, NONE, colour, manifold->gaps[1] == NO_POINT};
    *array_push(&awake->manifolds) = *manifold;
    awake->topology++;
}

uint8_t cn_remove_manifold(Awake *awake, uint32_t pair) {
    uint32_t *pointer = &awake->pairs.items[pair].manifold;
    while (awake->links.items[*pointer].next != NONE) pointer = &awake->links.items[*pointer].next;
    const uint32_t index = *pointer, last = awake->manifolds.count = --awake->links.count;
    const uint8_t colour = awake->links.items[index].colour;
    mark_all(&awake->changed_pairing);
    *pointer = NONE;
    if (index != last) {
        *pointer_to(awake, awake->links.items[last].pair, last) = index;
        awake->links.items[index] = awake->links.items[last];
        awake->manifolds.items[index] = awake->manifolds.items[last];
    }
    awake->topology++;
    return colour;
}

// ---- Colours

// Static and kinematic bodies are only read, so any number of constraints in a colour may share one. Returns
// how many of the bodies are dynamic.
static int find_colours(State *state, Palette palette, const uint32_t *bodies,
                        uint32_t *colours[JOINT_SIDES]) {
    int count = 0;
    for (int side = 0; side < (palette == JOINT_COLOURS ? JOINT_SIDES : 2); side++) {
        const Place place = place_of(state, bodies[side]);
        if (is_dynamic(place) && !is_awake(place)) edit_sleeper(&state->sleeping, place & PLACE_INDEX);
        if (is_dynamic(place)) colours[count++] = &mover_at(state, place)->colours[palette];
    }
    return count;
}

uint8_t cn_take_colour(State *state, Palette palette, const uint32_t *bodies) {
    uint32_t *colours[JOINT_SIDES], vacant = UINT32_MAX;
    const int count = find_colours(state, palette, bodies, colours);
    for (int i = 0; i < count; i++) vacant &= ~*colours[i];
    if (!vacant) return OVERFLOW_COLOUR;
    // What cannot give way is solved last, and so has the last word.
    const uint32_t colour =
        palette == CONTACT_COLOURS && count < 2 ? highest_bit(vacant) : lowest_bit(vacant);
    for (int i = 0; i < count; i++) *colours[i] |= 1u << colour;
    return (uint8_t)colour;
}

void cn_return_colour(State *state, Palette palette, const uint32_t *bodies, uint8_t colour) {
    uint32_t *colours[JOINT_SIDES];
    if (colour == OVERFLOW_COLOUR) return;
    for (int i = find_colours(state, palette, bodies, colours); i--;) *colours[i] &= ~(1u << colour);
}

// ---- Joints

bool cn_can_be_active(const State *state, const Joint *joint) {
    for (int side = 0; side < JOINT_SIDES; side++) {
        const Place place = place_of(state, joint->bodies[side]);
        if (place & PLACE_DISABLED || (is_dynamic(place) && !is_awake(place))) return false;
    }
    return joint->enabled && joint->kind != CAIRN_JOINT_CUSTOM;
}

ActiveJoint cn_active_joint(const State *state, uint32_t index, uint8_t colour) {
    const Joint *joint = &state->catalog.joints.items[index];
    return (ActiveJoint){state->sleeping.joint_places.items[index].load,
                         index,
                         {joint->bodies[0], joint->bodies[1], joint->bodies[CARRIER]},
                         bounding_joint(joint, &state->catalog.joint_details.items[index]),
                         colour,
                         joint->traits};
}

void cn_activate_joints(State *state, uint32_t body) {
    if (!is_awake_dynamic(place_of(state, body))) return;
    FOR_JOINTS(index, state, body) {
        const Joint *joint = &state->catalog.joints.items[index];
        JointPlace *place = &state->sleeping.joint_places.items[index];
        if (place->active != NONE || !cn_can_be_active(state, joint)) continue;
        mark_record(&state->sleeping.changed.joint_places, index);
        place->active = state->awake.joints.count;
        *array_push(&state->awake.joints) =
            cn_active_joint(state, index, cn_take_colour(state, JOINT_COLOURS, joint->bodies));
        note_joints_changed(&state->awake);
    }
}

void cn_deactivate_joint(State *state, uint32_t joint) {
    JointPlace *places = state->sleeping.joint_places.items;
    const uint32_t index = places[joint].active;
    if (index == NONE) return;
    ActiveJoint *active = &state->awake.joints.items[index];
    const JointLoad load = active->load;
    cn_return_colour(state, JOINT_COLOURS, active->bodies, active->colour);
    *active = state->awake.joints.items[--state->awake.joints.count];
    mark_record(&state->sleeping.changed.joint_places, active->joint);
    mark_record(&state->sleeping.changed.joint_places, joint);
    places[active->joint].active = index;
    places[joint] = (JointPlace){load, NONE};
    note_joints_changed(&state->awake);
}
