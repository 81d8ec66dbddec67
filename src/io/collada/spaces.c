// Units, up axes and transform elements.
#include "io/collada/document.h"

// ---- Assets

// What an asset states; zero for what it does not.
typedef struct {
    double unit;
    cairn_up up;
} Stated;

static Stated read_asset(Collada *collada, const Element *asset) {
    Stated stated = {0};
    const Element *unit = cn_child(collada, asset, "unit"), *up = cn_child(collada, asset, "up_axis");
    if (unit) {
        Element meter = *unit;
        meter.text = span_of(cn_attribute(unit, "meter") ? cn_attribute(unit, "meter") : "1");
        const double value = stated.unit = cn_read_size(collada, &meter, 1);
        at(collada->reading, unit, "meter");
        if (value < LEAST_UNIT || value > GREATEST_UNIT)
            cn_reject(collada->reading, CAIRN_BAD_FILE, "it is %g, but must be from %g to %g", value,
                      LEAST_UNIT, GREATEST_UNIT);
    }
    Span rest = up ? up->text : span_of("");
    const Span word = take_word(&rest);
    stated.up = is_word(word, "x_up")   ? CAIRN_UP_X
                : is_word(word, "y_up") ? CAIRN_UP_Y
                : is_word(word, "z_up") ? CAIRN_UP_Z
                                        : 0;
    if (span_size(word) && !stated.up) cn_reject_word(collada, up, word, "is not X_UP, Y_UP or Z_UP");
    return stated;
}

static Stated stated_at(Collada *collada, const Element *element) {
    Stated found = {0};
    for (; element && !failed(collada->reading); element = element->parent) {
        Element *asset = element->asset;
        if (asset && !asset->made && (asset->made = cn_take(collada->reading, 1, sizeof(Stated))))
            *(Stated *)asset->made = read_asset(collada, asset);
        const Stated *stated = asset && asset->made && !failed(collada->reading) ? asset->made : &(Stated){0};
        found = (Stated){found.unit != 0 ? found.unit : stated->unit, found.up ? found.up : stated->up};
    }
    return (Stated){found.unit != 0 ? found.unit : 1, found.up ? found.up : CAIRN_UP_Y};
}

// The caller's choice stands for the file's own, wherever that is repeated.
Space cn_space_of(Collada *collada, const Element *element) {
    const cairn_read_def *def = collada->reading->def;
    const Where where = collada->reading->where;
    const Stated own = stated_at(collada, element), top = stated_at(collada, collada->document->root);
    const double unit = def->unit != 0 && own.unit == top.unit ? def->unit : own.unit;
    const cairn_up up = def->up && own.up == top.up ? def->up : own.up;
    collada->reading->where = where;
    return (Space){unit, up, cn_basis(unit, up)};
}

// ---- Transforms

static Point unit_along(Point v) {
    return isnormal(precise_dot(v, v)) ? precise_scale(v, 1 / precise_length(v)) : (Point){0, 0, 0};
}

// The eye, what it looks at along -z, and its up.
static Frame frame_of_lookat(const double v[9]) {
    const Point z = unit_along(precise_sub(point_of(v), point_of(v + 3))),
                x = unit_along(precise_cross(point_of(v + 6), z));
    return precise_dot(x, x) == 0 ? frame_of_shift(point_of(v))
                                  : cn_frame_of_axes(x, precise_cross(z, x), z, point_of(v));
}

// RenderMan's skew: points slide along the second vector, so far that the first turns toward it by the angle.
static Frame frame_of_skew(const double v[7]) {
    const Point slide = unit_along(point_of(v + 4)), turned = point_of(v + 1);
    const double along = precise_dot(turned, slide);
    const Point across = precise_sub(turned, precise_scale(slide, along)), lever = unit_along(across);
    const double height = precise_length(across);
    double cosine, sine;
    cn_circle_at(v[0], &cosine, &sine);
    const double new_height = height * cosine - along * sine, new_along = height * sine + along * cosine;
    const double shear = height > 0 && new_height > 0 ? new_along / new_height - along / height : 0;
    Frame frame = frame_identity();
    for (Point *axis = frame.axes; axis < frame.axes + 3; axis++)
        *axis = precise_add(*axis, precise_scale(slide, shear * precise_dot(*axis, lever)));
    return frame;
}

static Frame frame_of_rows(Reading *reading, const double m[16]) {
    if (fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > 1e-4)
        cn_reject(reading, CAIRN_BAD_FILE, "its last row is not 0 0 0 1: is it written by columns?");
    return cn_frame_of_axes((Point){m[0], m[4], m[8]}, (Point){m[1], m[5], m[9]}, (Point){m[2], m[6], m[10]},
                            (Point){m[3], m[7], m[11]});
}

static bool read_transform(Collada *collada, const Element *element, Frame *frame) {
    enum { TRANSLATE, ROTATE, SCALE, MATRIX, LOOKAT, SKEW, KINDS };
    static const struct {
        const char *name;
        uint32_t count;
    } kinds[KINDS] = {{"translate", 3}, {"rotate", 4}, {"scale", 3},
                      {"matrix", 16},   {"lookat", 9}, {"skew", 7}};
    int kind = 0;
    while (kind < KINDS && !is_named(element, kinds[kind].name)) kind++;
    double v[16] = {0};
    if (kind == KINDS || !cn_read_numbers(collada, element, v, kinds[kind].count, FINITE) ||
        !cn_spend(collada->reading, 1))
        return false;
    switch (kind) {
    case TRANSLATE: *frame = frame_of_shift(point_of(v)); break;
    case ROTATE: *frame = cn_frame_of_turn(point_of(v), v[3]); break;
    case SCALE: *frame = frame_of_scale(point_of(v)); break;
    case MATRIX: *frame = frame_of_rows(collada->reading, v); break;
    case LOOKAT: *frame = frame_of_lookat(v); break;
    default: *frame = frame_of_skew(v);
    }
    return true;
}

// C T
static Frame based_transforms(Collada *collada, const Element *element, Frame basis) {
    Frame next;
    FOR_CHILDREN (child, collada, element)
        if (read_transform(collada, child, &next)) basis = cn_compose(basis, next);
    at(collada->reading, element, NULL);
    return basis;
}

Frame cn_local_frame(Collada *collada, const Element *element) {
    const Frame basis = cn_space_of(collada, element).basis;
    return cn_compose(based_transforms(collada, element, basis), cn_invert(basis));
}

Frame cn_content_frame(Collada *collada, const Element *element, const Frame *outer) {
    return cn_compose(*outer, based_transforms(collada, element, cn_space_of(collada, element).basis));
}
