// Builds a compound: its children are taken apart down to shapes that are no compounds, and put in a tree.
#include "collision/shapes/making.h"
#include "core/array.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Memory memory;
    const cairn_compound_def *def;
    uint32_t part_count, nesting;
    ARRAY(Part) parts;
    ARRAY(BuildItem) items;
    ARRAY(Node) nodes;
} Builder;

cairn_compound_def cairn_compound_defaults(void) { return (cairn_compound_def){.cookie = DEF_COOKIE}; }

static bool check_child(cairn_error *error, const cairn_child *child, uint32_t index) {
    Transform transform;
    if (child->shape && child->shape->kind != CAIRN_SHAPE_PLANE &&
        cn_check_transform(NULL, "", child->transform, &transform))
        return true;
    char shape[40], place[40];
    (void)snprintf(shape, sizeof shape, "children[%u].shape", index);
    (void)snprintf(place, sizeof place, "children[%u].transform", index);
    return cn_check_not_null(error, shape, child->shape) &&
           cn_check_transform(error, place, child->transform, &transform) &&
           cn_fail(error, CAIRN_UNSUPPORTED,
                   "%s is a plane, which has no bounds; give it a collider of its own", shape);
}

static bool check_def(cairn_error *error, Builder *builder) {
    const cairn_compound_def *def = builder->def;
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_compound_defaults", def->cookie) ||
        !cn_check_range(error, "child_count", def->child_count, 1, UINT32_MAX) ||
        !cn_check_not_null(error, "children", def->children))
        return false;
    for (uint32_t i = 0; i < def->child_count; i++) {
        if (def->child_count <= MAX_PARTS && !check_child(error, &def->children[i], i)) return false;
        const cairn_shape *shape = def->children[i].shape;
        const bool nested = shape && shape->kind == CAIRN_SHAPE_COMPOUND;
        builder->part_count += nested ? shape->compound.part_count : 1;
        builder->nesting = max_u32(builder->nesting, nested ? shape->compound.nesting + 1 : 1);
        if (max_u32(def->child_count, builder->part_count) > MAX_PARTS || builder->nesting > MAX_NESTING)
            return cn_fail(error, CAIRN_LIMIT_EXCEEDED,
                           "a compound holds at most %d parts, nested at most %d deep", MAX_PARTS,
                           MAX_NESTING);
    }
    return cn_check_materials(error, def->materials, def->material_count) &&
           cn_check_material_indices(error, "material_indices", def->material_indices, def->child_count,
                                     def->material_count, NONE);
}

static Bounds part_bounds(const Part *part) {
    return bounds_at(precise(part->transform.position),
                     cn_shape_bounds(part->shape, part->transform.rotation));
}

// A part of the outer table is given its material once that table has been copied.
static void add_parts(Builder *builder, uint32_t index) {
    const cairn_child *child = &builder->def->children[index];
    const uint16_t *indices = builder->def->material_indices;
    Part own = {child->shape, .child = index, .material_index = indices ? indices[index] : 0};
    (void)cn_check_transform(NULL, "", child->transform, &own.transform);
    if (child->shape->kind != CAIRN_SHAPE_COMPOUND) {
        *array_push(&builder->parts) = own;
        return;
    }
    const Compound *inner = &child->shape->compound;
    for (const Part *part = inner->parts; part < inner->parts + inner->part_count; part++) {
        Transform transform = transform_compose(own.transform, part->transform);
        transform.rotation = quat_unit(transform.rotation);
        *array_push(&builder->parts) = (Part){
            part->shape,   transform, index, 0, part->material ? part->material_index : own.material_index,
            part->material};
    }
}

static bool build_tree(Builder *builder, TreeMaker *make_tree, void *context, cairn_error *error) {
    const uint32_t count = builder->part_count;
    if (!array_reserve(&builder->memory, &builder->parts, count) ||
        !array_reserve(&builder->memory, &builder->items, count) ||
        !array_reserve(&builder->memory, &builder->nodes, most_nodes_for(count)))
        return cn_fail_memory(error, "building a compound");
    for (uint32_t i = 0; i < builder->def->child_count; i++) add_parts(builder, i);
    for (uint32_t i = 0; i < count; i++)
        builder->items.items[i] = build_item(part_bounds(&builder->parts.items[i]), i);
    if (make_tree)
        return make_tree(context, builder->items.items, count, builder->nodes.items, &builder->nodes.count);
    builder->nodes.count = cn_build_nodes(builder->items.items, count, 1, builder->nodes.items);
    return true;
}

// Its slop is that of its thickest part. A thinner part's own still applies to finding its contacts.
static void measure(cairn_shape *shape) {
    const Part *parts = shape->compound.parts, *end = parts + shape->compound.part_count;
    Moments moments = {0};
    bool weighs = true;
    shape->bounds = node_bounds(shape->compound.nodes);
    shape->centre = bounds_centre(shape->bounds);
    shape->closed = true, shape->inner_radius = FLT_MAX, shape->slop = 0;
    for (const Part *part = parts; part < end; part++) {
        cn_add_shape_moments(&moments, part->shape, part->transform);
        weighs &= part->shape->volume > 0, shape->closed &= part->shape->closed;
        shape->inner_radius = min_f(shape->inner_radius, part->shape->inner_radius);
        shape->slop = max_f(shape->slop, part->shape->slop);
    }
    if (weighs) cn_weigh_shape(shape, moments, vec_zero(), vec_splat(1));
    for (const Part *part = parts; part < end; part++) {
        const Vec3 arm = vec_sub(transform_apply(part->transform, part->shape->centre), shape->centre);
        shape->core_reach = max_f(shape->core_reach, vec_length(arm) + shape_reach(part->shape));
    }
}

static cairn_shape *pack(const Builder *builder, cairn_error *error) {
    const cairn_compound_def *def = builder->def;
    const size_t node_bytes = builder->nodes.count * sizeof(Node),
                 part_bytes = builder->part_count * sizeof(Part);
    const size_t child_bytes = def->child_count * sizeof(cairn_child);
    cairn_shape *shape =
        cn_shape_allocate(CAIRN_SHAPE_COMPOUND, CORE_NONE,
                          node_bytes + part_bytes + child_bytes + def->child_count * sizeof(uint16_t) +
                              def->material_count * sizeof(cairn_material),
                          &builder->memory.allocator, error);
    if (!shape) return NULL;
    uint8_t *next = shape_arrays(shape);
    const Node *nodes = memcpy(shape_carve(&next, node_bytes), builder->nodes.items, node_bytes);
    Part *parts = shape_carve(&next, part_bytes);
    const cairn_child *children = memcpy(shape_carve(&next, child_bytes), def->children, child_bytes);
    cn_keep_materials(shape, &next, def->materials, def->material_count);
    uint16_t *indices = shape_carve(&next, def->child_count * sizeof *indices);
    for (uint32_t i = 0; i < def->child_count; i++) {
        cairn_shape_retain(children[i].shape);
        indices[i] = def->material_indices ? def->material_indices[i] : 0;
    }
    for (uint32_t i = 0; i < builder->part_count; i++) {
        parts[i] = builder->parts.items[builder->items.items[i].id];
        parts[i].source = builder->items.items[i].id;
        if (!parts[i].material && shape->materials)
            parts[i].material = &shape->materials[parts[i].material_index];
    }
    shape->compound = (Compound){def->child_count,
                                 builder->part_count,
                                 builder->nodes.count,
                                 builder->nesting,
                                 children,
                                 indices,
                                 parts,
                                 nodes};
    measure(shape);
    return shape;
}

cairn_shape *cn_make_compound(const cairn_compound_def *def, TreeMaker *make_tree, void *context,
                              const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_allocator(error, allocator)) return NULL;
    Builder builder = {.memory = cn_memory_from(allocator), .def = def};
    const FloatMode host = cn_float_mode_enter();
    const bool ready = check_def(error, &builder) && build_tree(&builder, make_tree, context, error);
    cairn_shape *shape = ready ? pack(&builder, error) : NULL;
    cn_float_mode_leave(host);
    array_release(&builder.memory, &builder.parts);
    array_release(&builder.memory, &builder.items);
    array_release(&builder.memory, &builder.nodes);
    return shape;
}

cairn_shape *cairn_shape_compound(const cairn_compound_def *def, const cairn_allocator *allocator,
                                  cairn_error *error) {
    return cn_make_compound(def, NULL, NULL, allocator, error);
}

cairn_child cairn_shape_child(const cairn_shape *compound, uint32_t index) {
    if (!compound || compound->kind != CAIRN_SHAPE_COMPOUND || index >= compound->compound.child_count)
        return (cairn_child){.transform.rotation = {0, 0, 0, 1}};
    return compound->compound.children[index];
}
