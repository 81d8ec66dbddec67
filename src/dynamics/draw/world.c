// Debug drawing of a whole world.
#include "dynamics/api/contact_list.h"
#include "dynamics/bounds.h"
#include "dynamics/draw/pen.h"
#include "dynamics/graph.h"
#include "dynamics/tolerances.h"

enum {
    DYNAMIC = 0xF0A040,
    KINEMATIC = 0x50A0F0,
    STATIC = 0x70B070,
    SENSOR = 0xE060E0,
    ASLEEP = 0x808890,
    BOX = 0xD0D060,
    TOUCHING = 0xFF3030,
    NEARING = 0x4080FF,
    NORMAL = 0xFFFFFF,
    IMPULSE = 0xFFE040,
    ISLANDS_AT_ONCE = 1024,
};

cairn_drawer cairn_drawer_defaults(void) {
    const double far = 2 * MAX_COORDINATE;
    return (cairn_drawer){DEF_COOKIE,
                          CAIRN_DRAW_SHAPES | CAIRN_DRAW_SLEEP | CAIRN_DRAW_JOINTS,
                          {{-far, -far, -far}, {far, far, far}},
                          .mark_size = 0.2f,
                          .impulse_scale = 1,
                          .interpolate = true};
}

typedef struct {
    const cairn_world *world;
    const cairn_drawer *drawer;
    Bounds view;
} Canvas;

static Pen pen_in_world(const Canvas *canvas, cairn_colour colour) {
    return (Pen){canvas->drawer, pose_identity(), colour};
}

// Neighbouring numbers get very different ones.
static cairn_colour colour_for(uint32_t number) {
    static const cairn_colour palette[] = {0xE6194B, 0x3CB44B, 0xFFE119, 0x4363D8, 0xF58231, 0x42D4F4,
                                           0xF032E6, 0xBFEF45, 0xFABED4, 0x469990, 0xDCBEFF};
    return palette[number % (sizeof palette / sizeof *palette)];
}

static cairn_colour faded(cairn_colour from, cairn_colour to, float share) {
    cairn_colour colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (cairn_colour)((float)(from >> shift & 255) * (1 - share) +
                                 (float)(to >> shift & 255) * share + 0.5f)
                  << shift;
    return colour;
}

// ---- Colliders

static cairn_colour colour_of(const Canvas *canvas, const Collider *collider) {
    const State *state = &canvas->world->state;
    const Place place = place_of(state, collider->body);
    if (is_sensor(collider)) return SENSOR;
    if (place & PLACE_STATIC) return STATIC;
    const float rest =
        is_awake(place) || is_waking(state, place) ? mover_at(state, place)->rest_time / SLEEP_DELAY / 2 : 1;
    return faded(is_dynamic(place) ? DYNAMIC : KINEMATIC, ASLEEP,
                 canvas->drawer->what & CAIRN_DRAW_SLEEP ? rest : 0);
}

static bool draw_collider(void *context, uint32_t index) {
    const Canvas *canvas = context;
    const cairn_drawer *drawer = canvas->drawer;
    const State *state = &canvas->world->state;
    const Collider *collider = &state->catalog.colliders.items[index];
    const Pose body =
        drawer->interpolate ? cn_render_pose(state, collider->body) : *pose_of(state, collider->body);
    const Pen pen = {drawer, collider_pose(collider, &body), colour_of(canvas, collider)};
    if (drawer->what & CAIRN_DRAW_BOUNDS && collider->shape->kind != CAIRN_SHAPE_PLANE)
        cn_draw_box((Pen[]){pen_in_world(canvas, BOX)}, cn_collider_box(state, index));
    if (!(drawer->what & CAIRN_DRAW_SHAPES)) return true;
    if (drawer->shape)
        drawer->shape(drawer->context,
                      &(cairn_drawn_shape){collider_handle(state, index), body_handle(state, collider->body),
                                           collider->shape, pen.frame, pen.colour,
                                           kind_of_place(place_of(state, collider->body)), collider->flags,
                                           state->catalog.bodies.items[collider->body].user});
    else
        cn_draw_outline(&pen, collider->shape);
    return true;
}

static void draw_node(const Canvas *canvas, const Tree *tree, uint32_t index, uint32_t depth) {
    const Node *node = &tree->nodes.items[index];
    const Bounds box = node_bounds(node);
    if (!bounds_overlap(&box, &canvas->view)) return;
    cn_draw_box((Pen[]){pen_in_world(canvas, colour_for(depth))}, box);
    for (uint32_t i = 0; i < node->count; i++)
        if (!(node->children[i] & LEAF)) draw_node(canvas, tree, node->children[i], depth + 1);
}

static void draw_trees(const Canvas *canvas) {
    const State *state = &canvas->world->state;
    const Tree *trees[] = {&state->catalog.tree, &state->sleeping.tree, &state->awake.tree};
    for (int i = 0; i < 3; i++)
        if (trees[i]->count) draw_node(canvas, trees[i], trees[i]->root, 0);
}

// ---- Islands

// An island takes its colour from its lowest body, which keeps that steady.
typedef struct {
    Bounds box;
    uint32_t lowest;
} IslandBox;

static IslandBox no_island(void) { return (IslandBox){bounds_empty(), NONE}; }

static void add_to_island(const State *state, uint32_t body, IslandBox *island) {
    if (body == NONE || !is_dynamic(place_of(state, body)) || place_of(state, body) & PLACE_DISABLED) return;
    island->lowest = min_u32(island->lowest, body);
    FOR_COLLIDERS(collider, state, body) {
        island->box = bounds_union(
            island->box, cn_tight_bounds(&state->catalog.colliders.items[collider], pose_of(state, body)));
    }
}

static void draw_island(const Canvas *canvas, const IslandBox *island, cairn_colour colour) {
    if (bounds_overlap(&island->box, &canvas->view))
        cn_draw_box((Pen[]){pen_in_world(canvas, colour)}, island->box);
}

// As the latest step found them, a stretch of their numbers at a time so as to need no memory.
static void draw_awake_islands(const Canvas *canvas) {
    const State *state = &canvas->world->state;
    const Islands *islands = &canvas->world->islands;
    for (uint32_t first = 0; first < islands->list.count; first += ISLANDS_AT_ONCE) {
        IslandBox boxes[ISLANDS_AT_ONCE];
        for (uint32_t i = 0; i < ISLANDS_AT_ONCE; i++) boxes[i] = no_island();
        for (uint32_t i = 0; i < islands->bodies.count; i++) {
            const uint32_t body = islands->bodies.items[i], at = islands->island_of.items[i] - first;
            if (at < ISLANDS_AT_ONCE && body < state->sleeping.places.count &&
                is_awake(place_of(state, body)))
                add_to_island(state, body, &boxes[at]);
        }
        for (uint32_t i = 0; i < ISLANDS_AT_ONCE; i++)
            draw_island(canvas, &boxes[i], colour_for(boxes[i].lowest));
    }
}

static void draw_sleeping_islands(const Canvas *canvas) {
    const Sleeping *sleeping = &canvas->world->state.sleeping;
    for (uint32_t i = 0; i < sleeping->islands.count; i++) {
        IslandBox island = no_island();
        FOR_LIST(sleeper, sleeping->sleepers, sleeping->islands.items[i].first_sleeper) {
            add_to_island(&canvas->world->state, sleeping->sleepers.items[sleeper].mover.body, &island);
        }
        draw_island(canvas, &island, ASLEEP);
    }
}

// ---- Constraints

static float inverse_mass_of(const State *state, cairn_body body) {
    const Mover *mover = mover_of(state, body_of_handle(state, body));
    return mover ? mover->inverse_mass : 0;
}

static void draw_contact(void *context, const cairn_contact *contact, uint32_t colour) {
    const Canvas *canvas = context;
    const cairn_drawer *drawer = canvas->drawer;
    const State *state = &canvas->world->state;
    const Vec3 normal = vec_import(contact->patch.normal);
    const float load = contact->forces[0] + contact->forces[1] + contact->forces[2] + contact->forces[3];
    const float length =
        drawer->impulse_scale * contact->impulse *
        max_f(inverse_mass_of(state, contact->body_a), inverse_mass_of(state, contact->body_b));
    for (uint32_t i = 0; i < contact->patch.count; i++) {
        const Pose at = {contact->patch.points[i], quat_identity()};
        const bool coloured = drawer->what & CAIRN_DRAW_COLOURS && colour != NONE;
        const float share = load > 0 ? contact->forces[i] / load : 1 / (float)contact->patch.count;
        if (!is_in_view(drawer, at.position)) continue;
        if (coloured || drawer->what & CAIRN_DRAW_CONTACTS)
            cn_draw_point(&(Pen){drawer, at,
                                 coloured                                 ? colour_for(colour)
                                 : contact->patch.gaps[i] < GREATEST_SLOP ? TOUCHING
                                                                          : NEARING},
                          vec_zero());
        if (drawer->what & CAIRN_DRAW_CONTACTS)
            draw_line(&(Pen){drawer, at, NORMAL}, vec_zero(), vec_scale(normal, drawer->mark_size));
        if (drawer->what & CAIRN_DRAW_IMPULSES && length * share > 0)
            draw_line(&(Pen){drawer, at, IMPULSE}, vec_zero(), vec_scale(normal, length * share));
    }
}

static void draw_joints(const Canvas *canvas) {
    const State *state = &canvas->world->state;
    for (uint32_t i = 0; i < state->catalog.joints.count; i++) {
        const Joint *joint = &state->catalog.joints.items[i];
        if (!in_use(joint->slot) ||
            (place_of(state, joint->bodies[0]) | place_of(state, joint->bodies[1])) & PLACE_DISABLED)
            continue;
        if (canvas->drawer->what & CAIRN_DRAW_JOINTS) cn_draw_joint(canvas->drawer, state, i);
        const uint32_t active = state->sleeping.joint_places.items[i].active;
        if (!(canvas->drawer->what & CAIRN_DRAW_COLOURS) || active == NONE || !has_handle(joint)) continue;
        const Pen pen = {canvas->drawer, joint_frame(state, joint, 1),
                         colour_for(state->awake.joints.items[active].colour)};
        if (is_in_view(canvas->drawer, pen.frame.position)) cn_draw_point(&pen, vec_zero());
    }
}

// ---- The whole

static bool check_drawer(cairn_error *error, const cairn_drawer *drawer) {
    if (!cn_check_not_null(error, "drawer", drawer) ||
        !cn_check_cookie(error, "cairn_drawer_defaults", drawer->cookie))
        return false;
    const Point size = precise_sub(drawer->view.max, drawer->view.min);
    return (drawer->line || cn_fail(error, CAIRN_INVALID_ARGUMENT, "line is null")) &&
           cn_check_range(error, "what", drawer->what, 0, CAIRN_DRAW_EVERYTHING) &&
           cn_check_range(error, "mark_size", (double)drawer->mark_size, 0, (double)GREATEST_VERTEX) &&
           cn_check_range(error, "impulse_scale", (double)drawer->impulse_scale, 0,
                          (double)GREATEST_VERTEX) &&
           ((size.x >= 0 && size.y >= 0 && size.z >= 0) ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "view is inside out, or NaN"));
}

static double within(double x, double limit) { return x < -limit ? -limit : x > limit ? limit : x; }

static Point within_view(Point p) {
    const double far = cairn_drawer_defaults().view.max.x;
    return (Point){within(p.x, far), within(p.y, far), within(p.z, far)};
}

// ---- Modules, whose drawer has every function

static void relay_line(void *drawer, Point from, Point to, cairn_colour colour) {
    const cairn_drawer *given = drawer;
    given->line(given->context, from, to, colour);
}

static void relay_point(void *drawer, Point at, cairn_colour colour) {
    cn_draw_point(&(Pen){drawer, {at, quat_identity()}, colour}, vec_zero());
}

static void relay_shape(void *drawer, const cairn_drawn_shape *drawn) {
    const cairn_drawer *given = drawer;
    given->shape ? given->shape(given->context, drawn)
                 : cn_draw_outline(&(Pen){given, drawn->pose, drawn->colour}, drawn->shape);
}

static void relay_soft(void *drawer, cairn_soft soft, cairn_colour colour) {
    const cairn_drawer *given = drawer;
    given->soft(given->context, soft, colour);
}

static void draw_modules(const cairn_world *world, cairn_drawer *drawer) {
    cairn_drawer whole = *drawer;
    whole.context = drawer, whole.line = relay_line, whole.point = relay_point, whole.shape = relay_shape;
    whole.soft = drawer->soft ? relay_soft : NULL;
    FOR_BUSY_MODULES(module, &world->modules) {
        if (module->def.draw) module->def.draw(module->def.context, world, &whole);
    }
}

cairn_status cairn_world_draw(const cairn_world *world, const cairn_drawer *drawer) {
    cairn_error error;
    if (!cn_check_not_null(&error, "world", world) || !check_drawer(&error, drawer))
        return cn_record_error(world, &error);
    if (!cn_may_read_contacts(world)) return CAIRN_BUSY;
    const FloatMode host = cn_float_mode_enter();
    cairn_drawer finite = *drawer;
    finite.view = (cairn_bounds){within_view(drawer->view.min), within_view(drawer->view.max)};
    Canvas canvas = {world, &finite, view_bounds(&finite)};
    if (drawer->what & (CAIRN_DRAW_SHAPES | CAIRN_DRAW_BOUNDS))
        cn_visit_colliders(&world->state, canvas.view, draw_collider, &canvas);
    if (drawer->what & CAIRN_DRAW_TREES) draw_trees(&canvas);
    if (drawer->what & CAIRN_DRAW_ISLANDS) draw_awake_islands(&canvas), draw_sleeping_islands(&canvas);
    if (drawer->what & (CAIRN_DRAW_CONTACTS | CAIRN_DRAW_IMPULSES | CAIRN_DRAW_COLOURS))
        cn_visit_contacts(world, NONE, draw_contact, &canvas);
    if (drawer->what & (CAIRN_DRAW_JOINTS | CAIRN_DRAW_COLOURS)) draw_joints(&canvas);
    draw_modules(world, &finite);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}
