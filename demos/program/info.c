// cairn info
#include "program/program.h"

#include <math.h>

typedef struct {
    uint32_t triangles;
    double area;
    cairn_bounds bounds;    // of the vertices that faces use
    cairn_shape_info shape; // all zero if no triangle has area
} Facts;

static Facts measure(const cairn_geometry *geometry) {
    Facts facts = {.triangles = geometry->triangle_count,
                   .bounds = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}};
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        const cairn_point area = triangle_area(geometry, i);
        facts.area += sqrt(area.x * area.x + area.y * area.y + area.z * area.z) / 2;
    }
    for (uint32_t i = 0; i < 3 * geometry->triangle_count; i++) {
        const cairn_vec3 v = geometry->vertices[geometry->indices[i]];
        const cairn_point low = facts.bounds.min, high = facts.bounds.max;
        facts.bounds =
            (cairn_bounds){{fmin(low.x, (double)v.x), fmin(low.y, (double)v.y), fmin(low.z, (double)v.z)},
                           {fmax(high.x, (double)v.x), fmax(high.y, (double)v.y), fmax(high.z, (double)v.z)}};
    }
    return facts;
}

static json_t *json_of_facts(const char *file, const Facts *facts) {
    const cairn_point low = facts->bounds.min, high = facts->bounds.max;
    json_t *bounds = facts->triangles ? json_pack("{s[fff] s[fff]}", "min", low.x, low.y, low.z, "max",
                                                  high.x, high.y, high.z)
                                      : json_null();
    return json_pack("{so sI sI sI so sf sb so}", "file", json_of_name(file), "triangles",
                     (json_int_t)facts->triangles, "solid_triangles", (json_int_t)facts->shape.face_count,
                     "points", (json_int_t)facts->shape.vertex_count, "bounds", bounds, "area", facts->area,
                     "closed", facts->shape.closed, "volume",
                     facts->shape.closed ? json_real(facts->shape.volume) : json_null());
}

static void print_facts(const Facts *facts) {
    const cairn_point low = facts->bounds.min, high = facts->bounds.max;
    printf("triangles  %u", facts->triangles);
    if (facts->shape.face_count < facts->triangles)
        printf(" (%u are degenerate or repeated)", facts->triangles - facts->shape.face_count);
    printf("\npoints     %u\n", facts->shape.vertex_count);
    if (facts->triangles)
        printf("bounds     %.7g %.7g %.7g to %.7g %.7g %.7g\n", low.x, low.y, low.z, high.x, high.y, high.z);
    else
        puts("bounds     none");
    printf("area       %.7g\n", facts->area);
    if (facts->shape.closed)
        printf("volume     %.7g\n", facts->shape.volume);
    else
        puts("volume     none: the surface is open");
}

int info_command(const Options *options) {
    cairn_error error;
    cairn_geometry *geometry = cairn_obj_read_file(options->subject, NULL, &error);
    if (!geometry) return complain(STATUS_FAILED, "%s", error.message);
    Facts facts = measure(geometry);
    const cairn_mesh_def def = mesh_def_of(geometry);
    cairn_shape *shape = facts.area > 0 ? cairn_shape_mesh(&def, NULL, &error) : NULL;
    facts.shape = cairn_shape_describe(shape);
    cairn_shape_release(shape);
    cairn_geometry_destroy(geometry);
    if (error.status != CAIRN_OK) return complain(STATUS_FAILED, "%s: %s", options->subject, error.message);
    if (options->json) return print_json(json_of_facts(options->subject, &facts));
    print_facts(&facts);
    return STATUS_DONE;
}
