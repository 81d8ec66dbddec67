// A mesh's primitives as one run of corners, three to a triangle. The shape that is made of them welds them.
#include "io/gltf/document.h"

enum { TRIANGLES = 4, STRIP = 5, FAN = 6 };
enum { AS_MESH = 16, MOST_JOINT_SETS = 8 };

typedef struct {
    Gltf *gltf;
    const Node *node;      // may be null
    const json_t *weights; // of the morph targets; may be null
    Frame *bones;          // from the mesh to the node's space, if it is skinned
    uint32_t bone_count;
    Corners corners, points;
} Gatherer;

static Point vertex_of(Elements vertices, size_t i) {
    const float *at = vertices.reals + 3 * i;
    return (Point){(double)at[0], (double)at[1], (double)at[2]};
}

static void set_vertex(Elements vertices, size_t i, Point p) {
    const Vec3 rounded = precise_round(p);
    memcpy(vertices.reals + 3 * i, rounded.raw, sizeof rounded.raw);
}

// An attribute that must match the positions.
static Elements alongside(Gltf *gltf, const json_t *attributes, const char *key, const char *type,
                          Elements positions) {
    const Elements elements = cn_gltf_reals(gltf, attributes, key, type);
    if (elements.present && elements.count != positions.count)
        cn_reject(at(gltf->reading, attributes, key), CAIRN_BAD_FILE,
                  "it has %u elements, but there are %u vertices", elements.count, positions.count);
    return cn_spend(at(gltf->reading, attributes, NULL), elements.count / 4) ? elements : (Elements){0};
}

// ---- Morphing and skinning

static void morph(const Gatherer *gatherer, const json_t *primitive, Elements vertices) {
    Reading *reading = gatherer->gltf->reading;
    const List targets = cn_list_field(reading, primitive, "targets");
    for (uint32_t k = 0; k < targets.count && cn_spend(reading, 1); k++) {
        const double weight = json_number_value(json_array_get(gatherer->weights, k));
        const Elements shifts =
            weight != 0 ? alongside(gatherer->gltf, item_of(targets, k), "POSITION", "VEC3", vertices)
                        : (Elements){0};
        for (uint32_t i = 0; i < shifts.count; i++)
            set_vertex(vertices, i,
                       precise_add(vertex_of(vertices, i), precise_scale(vertex_of(shifts, i), weight)));
    }
}

// A skinned mesh is placed by its joints, and not by its node. So the node's frame is undone.
static void find_bones(Gatherer *gatherer, const json_t *skin) {
    Gltf *gltf = gatherer->gltf;
    Reading *reading = gltf->reading;
    const json_t *joints =
        cn_need_field(reading, skin, "joints") ? cn_array_field(reading, skin, "joints") : NULL;
    const Elements binds = cn_gltf_reals(gltf, skin, "inverseBindMatrices", "MAT4");
    const uint32_t count = gatherer->bone_count = (uint32_t)json_array_size(joints);
    if (binds.present && binds.count < count)
        cn_reject(at(reading, skin, "inverseBindMatrices"), CAIRN_BAD_FILE,
                  "it has %u matrices for %u joints", binds.count, count);
    gatherer->bones = cn_spend(at(reading, skin, NULL), OBJECT_ITEMS * (uint64_t)count)
                          ? cn_take(reading, count, sizeof(Frame))
                          : NULL;
    const Frame back = cn_invert(gatherer->node->world);
    for (uint32_t i = 0; gatherer->bones && i < count; i++) {
        const Node *joint = node_at(gltf, cn_index_item(reading, joints, i, gltf->nodes));
        double m[16] = {[0] = 1, [5] = 1, [10] = 1};
        for (size_t k = 0; binds.present && k < 16; k++) m[k] = (double)binds.reals[16 * (size_t)i + k];
        const Frame bind = cn_frame_of_axes(point_of(m), point_of(m + 4), point_of(m + 8), point_of(m + 12));
        if (joint) gatherer->bones[i] = cn_compose(back, cn_compose(joint->world, bind));
    }
}

static void apply_skin(const Gatherer *gatherer, const json_t *attributes, Elements vertices) {
    Gltf *gltf = gatherer->gltf;
    Elements joints[MOST_JOINT_SETS], weights[MOST_JOINT_SETS];
    static const char *const keys[MOST_JOINT_SETS][2] = {
        {"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}, {"JOINTS_2", "WEIGHTS_2"},
        {"JOINTS_3", "WEIGHTS_3"}, {"JOINTS_4", "WEIGHTS_4"}, {"JOINTS_5", "WEIGHTS_5"},
        {"JOINTS_6", "WEIGHTS_6"}, {"JOINTS_7", "WEIGHTS_7"}};
    uint32_t sets = 0;
    for (; sets < MOST_JOINT_SETS && cn_has_field(attributes, keys[sets][0]) &&
           cn_need_field(gltf->reading, attributes, keys[sets][1]);
         sets++) {
        joints[sets] = alongside(gltf, attributes, keys[sets][0], "VEC4", vertices);
        weights[sets] = alongside(gltf, attributes, keys[sets][1], "VEC4", vertices);
    }
    for (size_t i = 0; i < vertices.count && !failed(gltf->reading); i++) {
        Point sum = {0, 0, 0};
        double total = 0;
        for (uint32_t k = 0; k < 4 * sets; k++) {
            const double joint = (double)joints[k / 4].reals[4 * i + k % 4],
                         weight = (double)weights[k / 4].reals[4 * i + k % 4];
            if (weight == 0) continue;
            if (joint < 0 || joint >= gatherer->bone_count) {
                cn_reject(at(gltf->reading, attributes, keys[k / 4][0]), CAIRN_BAD_FILE,
                          "vertex %zu names joint %g, but the skin has %u", i, joint, gatherer->bone_count);
                return;
            }
            sum = precise_add(
                sum,
                precise_scale(frame_point(&gatherer->bones[(size_t)joint], vertex_of(vertices, i)), weight));
            total += weight;
        }
        if (total != 0) set_vertex(vertices, i, precise_scale(sum, 1 / total));
    }
}

static Elements vertices_of(const Gatherer *gatherer, const json_t *primitive) {
    Reading *reading = gatherer->gltf->reading;
    const json_t *attributes = cn_object_field(reading, primitive, "attributes");
    const Elements stored = cn_gltf_reals(gatherer->gltf, attributes, "POSITION", "VEC3");
    if (!stored.count || (!gatherer->bones && !(gatherer->weights && cn_has_field(primitive, "targets"))))
        return stored;
    Elements vertices = stored;
    vertices.reals = cn_spend(at(reading, primitive, NULL), stored.count)
                         ? cn_take(reading, stored.count, sizeof(cairn_vec3))
                         : NULL;
    if (!vertices.reals) return (Elements){0};
    memcpy(vertices.reals, stored.reals, stored.count * sizeof(cairn_vec3));
    morph(gatherer, primitive, vertices);
    if (gatherer->bones) apply_skin(gatherer, attributes, vertices);
    return vertices;
}

// ---- Primitives

// Which of a primitive's indices a corner takes.
static uint32_t place_of_corner(uint32_t mode, uint32_t corner) {
    const uint32_t i = corner / 3, k = corner % 3;
    if (mode == STRIP) return k == 0 ? i : k == 1 ? i + 1 + i % 2 : i + 2 - i % 2;
    return mode == FAN ? (k == 2 ? 0 : i + 1 + k) : corner;
}

static void gather_primitive(Gatherer *gatherer, const json_t *primitive) {
    Reading *reading = gatherer->gltf->reading;
    const Elements vertices = vertices_of(gatherer, primitive),
                   indices = cn_gltf_indices(gatherer->gltf, primitive, "indices");
    const uint32_t mode = cn_whole_field(reading, primitive, "mode", TRIANGLES),
                   listed = indices.present ? indices.count : vertices.count;
    if (mode > FAN) cn_reject(reading, CAIRN_BAD_FILE, "it is %u, but must be from 0 to 6", mode);
    at(reading, primitive, NULL);
    if (!vertices.present) cn_note(reading, "a primitive with no positions is skipped");
    if (!vertices.present || !cn_spend(reading, 1)) return;
    if (mode < TRIANGLES) cn_note(reading, "points and lines count only in the hull of a mesh with no faces");
    if (mode == TRIANGLES && listed % 3)
        cn_note(reading, "corners that are left over from whole triangles are skipped");
    const uint64_t count = mode < TRIANGLES    ? listed
                           : mode == TRIANGLES ? listed - listed % 3
                                               : 3 * (uint64_t)(max_u32(listed, 2) - 2);
    cairn_vec3 *corners =
        cn_add_corners(reading, mode < TRIANGLES ? &gatherer->points : &gatherer->corners, count);
    for (uint32_t i = 0; corners && i < count; i++) {
        const uint32_t place = place_of_corner(mode, i),
                       vertex = indices.present ? indices.wholes[place] : place;
        if (vertex >= vertices.count) {
            cn_reject(at(reading, primitive, "indices"), CAIRN_BAD_FILE,
                      "index %u is %u, but there are %u vertices", place, vertex, vertices.count);
            return;
        }
        memcpy(&corners[i], vertices.reals + 3 * (size_t)vertex, sizeof *corners);
    }
}

// Nodes that neither morph nor skin it share one.
static Mesh *make_mesh(Gltf *gltf, const json_t *mesh, const Node *node) {
    Reading *reading = gltf->reading;
    const json_t *json = node ? node->json : NULL, *skin = linked_item(reading, json, "skin", gltf->skins);
    Gatherer gatherer = {gltf, node, .weights = cn_array_field(reading, json, "weights")};
    void **slot = decoded_slot(gltf, skin || gatherer.weights ? json : mesh, AS_MESH);
    if (!slot || *slot) return slot ? *slot : NULL;
    if (!gatherer.weights) gatherer.weights = cn_array_field(reading, mesh, "weights");
    if (skin) find_bones(&gatherer, skin);
    const List primitives = cn_list_field(reading, mesh, "primitives");
    for (uint32_t i = 0; i < primitives.count && cn_spend(reading, 1); i++)
        gather_primitive(&gatherer, item_of(primitives, i));
    return *slot = cn_mesh_of_corners(reading, &gatherer.corners, &gatherer.points);
}

Mesh *cn_gltf_bare_mesh(Gltf *gltf, const json_t *mesh) { return make_mesh(gltf, mesh, NULL); }

Mesh *cn_gltf_own_mesh(Gltf *gltf, Node *node) {
    const json_t *mesh = linked_item(gltf->reading, node->json, "mesh", gltf->meshes);
    return mesh ? make_mesh(gltf, mesh, node) : NULL;
}

// ---- A node with its descendants

static void gather_tree(Gatherer *gatherer, Node *node, const Frame *frame) {
    Reading *reading = gatherer->gltf->reading;
    const Mesh *mesh = cn_spend(reading, 1) ? cn_gltf_own_mesh(gatherer->gltf, node) : NULL;
    if (mesh)
        cn_append_mesh(at(reading, node->json, "mesh"), mesh, frame, &gatherer->corners, &gatherer->points);
    for (Node *child = node->first_child; child && !failed(reading); child = child->next_sibling) {
        const Frame below = cn_compose(*frame, child->local);
        gather_tree(gatherer, child, &below);
    }
}

Mesh *cn_gltf_whole_mesh(Gltf *gltf, Node *node) {
    if (!node->whole_mesh && !node->first_child) node->whole_mesh = cn_gltf_own_mesh(gltf, node);
    if (node->whole_mesh) return node->whole_mesh;
    Gatherer gatherer = {.gltf = gltf};
    const Frame frame = frame_identity();
    gather_tree(&gatherer, node, &frame);
    return node->whole_mesh = cn_mesh_of_corners(gltf->reading, &gatherer.corners, &gatherer.points);
}
