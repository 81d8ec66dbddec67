// The public call: cut, join, and make the compound.
#include "collision/decompose/steps.h"
#include "collision/shapes/making.h"

enum { MAX_HULLS = 256, PORTIONS_A_HULL = 4 };

// Of the mesh's size and its distance from its origin: a few dozen roundings.
#define PLANE_TOLERANCE 4e-6f

cairn_decomposition_def cairn_decomposition_defaults(void) {
    return (cairn_decomposition_def){DEF_COOKIE, 32, 64, 0.05f};
}

static bool check_def(cairn_error *error, const cairn_shape *mesh, const cairn_decomposition_def *def) {
    return cn_check_kind(error, "mesh", mesh, CAIRN_SHAPE_MESH) &&
           cn_check_cookie(error, "cairn_decomposition_defaults", def->cookie) &&
           cn_check_range(error, "max_hulls", def->max_hulls, 1, MAX_HULLS) &&
           cn_check_range(error, "max_vertices", def->max_vertices, 4, MAX_VERTEX_BUDGET) &&
           cn_check_range(error, "tolerance", (double)def->tolerance, 0, 1) &&
           (mesh->closed || cn_fail(error, CAIRN_INVALID_ARGUMENT,
                                    "the mesh has an open edge or no volume, and so no inside to fill"));
}

static bool find_clusters(Workshop *shop, const cairn_decomposition_def *def, double balance,
                          ClusterArray *clusters) {
    PortionArray portions = {0};
    bool working = cn_split_mesh(shop, PORTIONS_A_HULL * def->max_hulls, (double)def->tolerance / 3, balance,
                                 &portions) &&
                   array_reserve(&shop->memory, clusters, portions.count);
    for (uint32_t i = 0; i < portions.count; i++) {
        double volume = 0;
        working =
            working && cn_gather_points(shop, &portions.items[i], false) && cn_wrap_points(shop, &volume);
        if (working && volume > 0) {
            *array_push(clusters) = (Cluster){0};
            working = cn_fill_cluster(shop, volume, &clusters->items[clusters->count - 1]);
        }
        cn_release_portion(&shop->memory, &portions.items[i]);
    }
    array_release(&shop->memory, &portions);
    return working && cn_join_clusters(shop, def->max_hulls,
                                       shop->mesh->volume * (1 + (double)def->tolerance), clusters);
}

// A cluster that is too thin to be a hull holds no volume to speak of, and is left out.
static cairn_shape *make_compound(const ClusterArray *clusters, uint32_t max_vertices,
                                  const cairn_allocator *allocator, cairn_error *error) {
    cairn_child children[MAX_HULLS];
    cairn_compound_def def = cairn_compound_defaults();
    cairn_error cause = {CAIRN_OK, ""};
    for (uint32_t i = 0; i < clusters->count && cause.status != CAIRN_OUT_OF_MEMORY; i++) {
        const PointArray *vertices = &clusters->items[i].vertices;
        cairn_shape *hull =
            vertices->count ? cn_make_hull(vertices->items, vertices->count, max_vertices, allocator, &cause)
                            : NULL;
        if (hull) children[def.child_count++] = (cairn_child){hull, .transform.rotation = quat_identity()};
    }
    def.children = children;
    cairn_shape *compound = NULL;
    if (cause.status == CAIRN_OUT_OF_MEMORY)
        cn_fail_memory(error, "decomposing a mesh");
    else if (def.child_count == 0)
        cn_fail(error, CAIRN_INVALID_ARGUMENT, "the mesh is too thin for any hull");
    else
        compound = cairn_shape_compound(&def, allocator, error);
    while (def.child_count) cairn_shape_release(children[--def.child_count].shape);
    return compound;
}

static cairn_shape *decompose(const cairn_shape *mesh, const cairn_decomposition_def *def, double balance,
                              const cairn_allocator *allocator, cairn_error *error) {
    Workshop shop = {cn_memory_from(allocator), mesh,
                     .tolerance = PLANE_TOLERANCE * (mesh->core_reach + vec_length(mesh->centre))};
    ClusterArray clusters = {0};
    const bool found =
        find_clusters(&shop, def, balance, &clusters) || cn_fail_memory(error, "decomposing a mesh");
    cairn_shape *compound = found ? make_compound(&clusters, def->max_vertices, allocator, error) : NULL;
    for (uint32_t i = 0; i < clusters.count; i++) array_release(&shop.memory, &clusters.items[i].vertices);
    array_release(&shop.memory, &clusters);
    array_release(&shop.memory, &shop.points);
    array_release(&shop.memory, &shop.facets);
    return compound;
}

// Within the tolerance, fewer hulls are better. Outside it, less volume is.
static bool is_better(const cairn_shape *a, const cairn_shape *b, double allowed) {
    const bool by_count =
        a->volume <= allowed && b->volume <= allowed && a->compound.child_count != b->compound.child_count;
    return by_count ? a->compound.child_count < b->compound.child_count : a->volume < b->volume;
}

// Cuts through the middle of a hollow suit round shapes, and cuts that shear off a solid wall suit square
// ones. So try both.
cairn_shape *cairn_shape_decompose(const cairn_shape *mesh, const cairn_decomposition_def *def,
                                   const cairn_allocator *allocator, cairn_error *error) {
    const cairn_decomposition_def defaults = cairn_decomposition_defaults();
    if (!def) def = &defaults;
    if (!cn_check_allocator(error, allocator) || !check_def(error, mesh, def)) return NULL;
    const FloatMode host = cn_float_mode_enter();
    cairn_shape *halved = decompose(mesh, def, 0.3, allocator, error);
    cairn_shape *sheared = halved ? decompose(mesh, def, -0.1, allocator, error) : NULL;
    const bool halve = sheared && is_better(halved, sheared, mesh->volume * (1 + (double)def->tolerance));
    cn_float_mode_leave(host);
    cairn_shape_release(halve ? sheared : halved);
    return halve ? halved : sheared;
}
