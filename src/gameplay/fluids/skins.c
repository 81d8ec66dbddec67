#include "gameplay/fluids/skins.h"

enum { SEGMENTS = 16, KEPT_STEPS = 600 };

// They are in the order of their shapes' addresses, which nothing else follows.
static uint32_t place_for(const Gameplay *gameplay, const cairn_shape *shape) {
    uint32_t low = 0, high = gameplay->skins.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)gameplay->skins.items[middle].shape < (uintptr_t)shape)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static float volume_within(const Skin *skin) {
    double sum = 0;
    for (uint32_t i = 0; i < skin->count; i++) {
        Point corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = precise(vec_sub(vec_import(skin->triangles[i].corners[k]), skin->centre));
        sum += precise_dot(corners[0], precise_cross(corners[1], corners[2]));
    }
    return (float)(sum / 6);
}

static bool make_skin(Memory *memory, const cairn_shape *shape, Skin *skin) {
    const cairn_shape_info info = cairn_shape_describe(shape);
    const Vec3 corner =
        vec_max(vec_abs(precise_round(info.bounds.min)), vec_abs(precise_round(info.bounds.max)));
    *skin = (Skin){(cairn_shape *)shape,
                   .radius = info.radius,
                   .reach = vec_length(corner),
                   .volume = (float)info.volume,
                   .centre = vec_import(cairn_shape_mass(shape, 1).centre),
                   .fullness = 1};
    cairn_tessellation tessellation = cairn_tessellation_defaults();
    tessellation.segments = SEGMENTS;
    if (info.kind == CAIRN_SHAPE_SPHERE) skin->reach = info.radius;
    if (info.kind != CAIRN_SHAPE_SPHERE) skin->radius = 0;
    if (cairn_shape_triangles(shape, &tessellation, NULL, 0, &skin->count, NULL) != CAIRN_OK) return false;
    const size_t size = (skin->count + (size_t)1) * sizeof *skin->triangles;
    skin->triangles = cn_allocate(memory, size);
    if (!skin->triangles) return false;
    if (cairn_shape_triangles(shape, &tessellation, skin->triangles, skin->count, &(uint32_t){0}, NULL) !=
        CAIRN_OK) {
        cn_release(memory, skin->triangles, size);
        return false;
    }
    const float within = volume_within(skin);
    if (within > 0 && skin->volume > 0) skin->fullness = skin->volume / within;
    cairn_shape_retain(skin->shape);
    return true;
}

const Skin *cn_skin_of(Gameplay *gameplay, const cairn_shape *shape) {
    const uint32_t index = place_for(gameplay, shape);
    if (index == gameplay->skins.count || gameplay->skins.items[index].shape != shape) {
        Skin skin;
        if (!array_reserve_more(&gameplay->memory, &gameplay->skins, 1) ||
            !make_skin(&gameplay->memory, shape, &skin))
            return NULL;
        Skin *place = &gameplay->skins.items[index];
        memmove(place + 1, place, (gameplay->skins.count++ - index) * sizeof *place);
        *place = skin;
    }
    gameplay->skins.items[index].idle_steps = 0;
    return &gameplay->skins.items[index];
}

void cn_shed_skins(Gameplay *gameplay, bool all) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gameplay->skins.count; i++) {
        Skin *skin = &gameplay->skins.items[i];
        if (!all && skin->idle_steps++ < KEPT_STEPS) {
            gameplay->skins.items[kept++] = *skin;
            continue;
        }
        cn_release(&gameplay->memory, skin->triangles, (skin->count + (size_t)1) * sizeof *skin->triangles);
        cairn_shape_release(skin->shape);
    }
    gameplay->skins.count = kept;
}
