// From buffers, through their views, to numbers. A buffer is fetched only when something needs it.
#include "io/gltf/document.h"
#include "io/scene/side_files.h"

#include <inttypes.h>

enum { AS_BUFFER, AS_REALS, AS_INDICES };

// How elements lie in a view.
typedef struct {
    uint32_t component, width; // its type, and how many to an element
    bool normalized;
    const uint8_t *start; // null once anything has failed
    size_t stride;
} Layout;

static Span fetch_buffer(Gltf *gltf, const json_t *buffer) {
    Reading *reading = gltf->reading;
    const uint32_t stated =
        cn_need_field(reading, buffer, "byteLength") ? cn_whole_field(reading, buffer, "byteLength", 0) : 0;
    const char *uri = cn_text_field(reading, buffer, "uri", NULL);
    Span bytes = gltf->binary;
    if (uri)
        cn_fetch(reading, span_of(uri), &bytes);
    else if (!bytes.begin || buffer != item_of(gltf->buffers, 0))
        cn_need_field(reading, buffer, "uri");
    if (!failed(reading) && stated > span_size(bytes))
        cn_reject(at(reading, buffer, "byteLength"), CAIRN_BAD_FILE, "it is %u, but the data has %zu bytes",
                  stated, span_size(bytes));
    return failed(reading) ? (Span){0} : (Span){bytes.begin, bytes.begin + stated};
}

static Span bytes_of_view(Gltf *gltf, const json_t *view) {
    Reading *reading = gltf->reading;
    cn_need_field(reading, view, "buffer"), cn_need_field(reading, view, "byteLength");
    const json_t *buffer = linked_item(reading, view, "buffer", gltf->buffers);
    void **slot = decoded_slot(gltf, buffer, AS_BUFFER);
    if (slot && !*slot && (*slot = cn_take(reading, 1, sizeof(Span))))
        *(Span *)*slot = fetch_buffer(gltf, buffer);
    if (!slot || !*slot || failed(reading)) return (Span){0};
    const Span whole = *(Span *)*slot;
    const uint64_t offset = cn_whole_field(reading, view, "byteOffset", 0),
                   end = offset + cn_whole_field(reading, view, "byteLength", 0);
    if (end > span_size(whole))
        cn_reject(at(reading, view, NULL), CAIRN_BAD_FILE, "it ends at byte %" PRIu64 " of a buffer of %zu",
                  end, span_size(whole));
    return failed(reading) ? (Span){0} : (Span){whole.begin + offset, whole.begin + end};
}

static uint32_t size_of(uint32_t component) { return component <= UINT8 ? 1 : component <= UINT16 ? 2 : 4; }

static uint32_t read_component(Reading *reading, const json_t *object, bool is_index) {
    cn_need_field(reading, object, "componentType");
    const uint32_t type = cn_whole_field(reading, object, "componentType", UINT8);
    if (type != UINT8 && type != UINT16 && type != UINT32 &&
        (is_index || (type != INT8 && type != INT16 && type != FLOAT32)))
        cn_reject(reading, CAIRN_BAD_FILE, "it is %u, which is no type for %s", type,
                  is_index ? "indices" : "numbers");
    return type;
}

// `holder` has the bufferView and the byteOffset. The last element needs only its own size.
static void locate_elements(Gltf *gltf, const json_t *holder, uint32_t count, Layout *layout) {
    Reading *reading = gltf->reading;
    const json_t *view = cn_need_field(reading, holder, "bufferView")
                             ? linked_item(reading, holder, "bufferView", gltf->views)
                             : NULL;
    const Span bytes = bytes_of_view(gltf, view);
    const uint32_t size = size_of(layout->component) * layout->width,
                   offset = cn_whole_field(reading, holder, "byteOffset", 0);
    const uint32_t stride = cn_whole_field(reading, view, "byteStride", 0);
    if (stride && (stride < size || stride > 252))
        cn_reject(reading, CAIRN_BAD_FILE, "it is %u, but must be from an element's %u bytes to 252", stride,
                  size);
    layout->stride = stride ? stride : size;
    if (count && offset + (uint64_t)(count - 1) * layout->stride + size > span_size(bytes))
        cn_reject(at(reading, holder, NULL), CAIRN_BAD_FILE,
                  "its %u elements from byte %u do not fit in a view of %zu bytes", count, offset,
                  span_size(bytes));
    layout->start = failed(reading) || !count ? NULL : bytes.begin + offset;
}

static double value_at(const Layout *layout, size_t element, uint32_t part) {
    const uint8_t *at = layout->start + element * layout->stride + part * size_of(layout->component);
    const uint32_t size = size_of(layout->component), bits = size == 4   ? little_u32(at)
                                                             : size == 2 ? at[0] | (uint32_t)at[1] << 8
                                                                         : at[0];
    if (layout->component == FLOAT32) return (double)little_float(at);
    const bool is_signed = layout->component == INT8 || layout->component == INT16;
    const double range = (double)(UINT64_C(1) << 8 * size), top = (is_signed ? range / 2 : range) - 1;
    const double value = bits > top ? bits - range : bits;
    return layout->normalized ? fmax(value / top, -1) : value;
}

static void copy_element(Elements *elements, size_t to, const Layout *layout, size_t from, bool is_index) {
    for (uint32_t part = 0; part < layout->width; part++) {
        if (is_index)
            elements->wholes[to] = (uint32_t)value_at(layout, from, part);
        else
            elements->reals[to * layout->width + part] = (float)value_at(layout, from, part);
    }
}

static void overwrite_sparse(Gltf *gltf, const json_t *sparse, Layout values, Elements *elements,
                             bool is_index) {
    Reading *reading = gltf->reading;
    cn_need_field(reading, sparse, "count"), cn_need_field(reading, sparse, "indices"),
        cn_need_field(reading, sparse, "values");
    const uint32_t count = cn_whole_field(reading, sparse, "count", 0);
    const json_t *indices = cn_object_field(reading, sparse, "indices");
    Layout places = {.component = read_component(reading, indices, true), .width = 1};
    locate_elements(gltf, indices, count, &places);
    locate_elements(gltf, cn_object_field(reading, sparse, "values"), count, &values);
    if (!cn_spend(at(reading, sparse, "count"), count)) return;
    for (uint32_t i = 0; i < count && !failed(reading); i++) {
        const uint32_t place = (uint32_t)value_at(&places, i, 0);
        if (place < elements->count)
            copy_element(elements, place, &values, i, is_index);
        else
            cn_reject(at(reading, indices, NULL), CAIRN_BAD_FILE,
                      "index %u is %u, but the accessor has %u elements", i, place, elements->count);
    }
}

static Elements decode(Gltf *gltf, const json_t *accessor, uint32_t width, bool is_index) {
    Reading *reading = gltf->reading;
    Layout layout = {read_component(reading, accessor, is_index), width,
                     .normalized = cn_flag_field(reading, accessor, "normalized") && !is_index};
    cn_need_field(reading, accessor, "count");
    Elements elements = {.count = cn_whole_field(reading, accessor, "count", 0), .present = true};
    if (cn_has_field(accessor, "bufferView")) locate_elements(gltf, accessor, elements.count, &layout);
    if (cn_spend(at(reading, accessor, "count"), (uint64_t)elements.count * divide_up(width, 3)))
        elements.reals = cn_take(reading, elements.count, width * sizeof(float));
    if (!elements.reals) return (Elements){0};
    for (uint32_t i = 0; layout.start && i < elements.count; i++)
        copy_element(&elements, i, &layout, i, is_index);
    const json_t *sparse = cn_object_field(reading, accessor, "sparse");
    if (sparse) overwrite_sparse(gltf, sparse, layout, &elements, is_index);
    for (size_t i = 0; !is_index && i < (size_t)elements.count * width && !failed(reading); i++)
        if (!isfinite(elements.reals[i]))
            cn_reject(at(reading, accessor, NULL), CAIRN_BAD_FILE, "element %zu is not finite", i / width);
    return elements;
}

static Elements elements_of(Gltf *gltf, const json_t *accessor, const char *type, bool is_index) {
    Reading *reading = gltf->reading;
    if (!accessor || !cn_need_field(reading, accessor, "type")) return (Elements){0};
    const char *found = cn_text_field(reading, accessor, "type", "");
    if (!same_text(found, type))
        cn_reject(reading, CAIRN_BAD_FILE, "it is \"%s\", but its use needs %s", quoted(found).text, type);
    const uint32_t width = is_index ? 1 : same_text(type, "VEC3") ? 3 : same_text(type, "VEC4") ? 4 : 16;
    void **slot = decoded_slot(gltf, accessor, is_index ? AS_INDICES : AS_REALS);
    if (slot && !*slot && (*slot = cn_take(reading, 1, sizeof(Elements))))
        *(Elements *)*slot = decode(gltf, accessor, width, is_index);
    return !slot || !*slot || failed(reading) ? (Elements){0} : *(Elements *)*slot;
}

Elements cn_gltf_reals(Gltf *gltf, const json_t *object, const char *key, const char *type) {
    return elements_of(gltf, linked_item(gltf->reading, object, key, gltf->accessors), type, false);
}

Elements cn_gltf_indices(Gltf *gltf, const json_t *object, const char *key) {
    return elements_of(gltf, linked_item(gltf->reading, object, key, gltf->accessors), "SCALAR", true);
}
