#include "io/gltf/document.h"

// ---- GLB

static bool unpack_glb(Gltf *gltf, Span *json) {
    const Source *source = &gltf->reading->source;
    const uint8_t *start = source->bytes.begin;
    const size_t size = span_size(source->bytes);
    if (size < GLB_HEADER) return cn_source_fail(source, CAIRN_BAD_FILE, 0, "it ends within its GLB header");
    const uint32_t version = little_u32(start + 4), stated = little_u32(start + 8);
    if (version != 2)
        return cn_source_fail(source, CAIRN_UNSUPPORTED, 0, "it is GLB version %u, and only 2 is read",
                              version);
    if (stated > size)
        return cn_source_fail(source, CAIRN_BAD_FILE, 0, "it is truncated: it states %u bytes, but has %zu",
                              stated, size);
    *json = (Span){0};
    for (size_t used = GLB_HEADER; used + CHUNK_HEADER <= stated;) {
        const uint32_t length = little_u32(start + used), type = little_u32(start + used + 4);
        used += CHUNK_HEADER;
        if (length > stated - used)
            return cn_source_fail(source, CAIRN_BAD_FILE, 0,
                                  "the chunk at byte %zu states %u bytes, but %zu are left",
                                  used - CHUNK_HEADER, length, stated - used);
        const Span chunk = {start + used, start + used + length};
        if (!json->begin && type != JSON_CHUNK) break;
        if (!json->begin) *json = chunk;
        if (type == BIN_CHUNK && !gltf->binary.begin) gltf->binary = chunk;
        used += length;
    }
    if (!json->begin) return cn_source_fail(source, CAIRN_BAD_FILE, 0, "its first chunk is not JSON");
    while (json->begin < json->end && !json->end[-1]) json->end--; // some pad it with zeros
    if (starts_with(*json, "\xEF\xBB\xBF")) json->begin += 3;
    return true;
}

// ---- JSON

// Before the parser takes memory for it.
static bool check_extent(const Source *source, Span json) {
    int64_t depth = 0, values = 1;
    for (const uint8_t *at = json.begin; at < json.end; at++) {
        if (*at == '"')
            for (at++; at + 1 < json.end && *at != '"'; at++) at += *at == '\\';
        if (at >= json.end) break;
        const bool opens = *at == '[' || *at == '{';
        depth += opens - (*at == ']' || *at == '}'), values += opens || *at == ',';
        if (depth > CAIRN_IO_MAX_DEPTH)
            return cn_source_fail(source, CAIRN_LIMIT_EXCEEDED, cn_line_at(json, at),
                                  "JSON is nested deeper than the limit of %d", CAIRN_IO_MAX_DEPTH);
        if (values > CAIRN_IO_MAX_VALUES)
            return cn_source_fail(source, CAIRN_LIMIT_EXCEEDED, cn_line_at(json, at),
                                  "more than the limit of %d JSON values", CAIRN_IO_MAX_VALUES);
    }
    return true;
}

static json_t *parse(Reading *reading, Span json) {
    const size_t flags = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    json_error_t fault;
    json_t *root =
        json_loadb((const char *)json.begin, span_size(json), flags | JSON_REJECT_DUPLICATES, &fault);
    if (!root && json_error_code(&fault) == json_error_duplicate_key) {
        cn_note(reading, "line %d: %s; the last is used", fault.line, fault.text);
        root = json_loadb((const char *)json.begin, span_size(json), flags, &fault);
    }
    if (!root && (!*fault.text || json_error_code(&fault) == json_error_out_of_memory))
        cn_reject_memory(reading);
    if (!root)
        cn_source_fail(&reading->source, CAIRN_BAD_FILE, fault.line > 0 ? (uint32_t)fault.line : 0,
                       "it is not JSON: %s", fault.text);
    return root;
}

// ---- What it needs of a reader

static void check_version(Reading *reading, const json_t *root) {
    const json_t *asset = cn_object_field(reading, root, "asset");
    if (!asset)
        cn_reject(at(reading, root, "asset"), CAIRN_BAD_FILE, "it is missing, so this JSON is not glTF");
    const char *version =
        cn_need_field(reading, asset, "version") ? cn_text_field(reading, asset, "version", "") : "";
    if (!starts_with(span_of(version), "2."))
        cn_reject(reading, CAIRN_UNSUPPORTED, "it is \"%s\", and only 2.x is read", quoted(version).text);
    const char *least = cn_text_field(reading, asset, "minVersion", "2.0");
    if (!same_text(least, "2.0"))
        cn_reject(reading, CAIRN_UNSUPPORTED, "it is \"%s\", and this reads 2.0", quoted(least).text);
}

// It is read, or changes only how things look or sound.
static bool is_harmless(const char *extension) {
    static const char *const starts[] = {
        "_materials_", "_texture_",         "_lights_",           "_techniques_",
        "_xmp",        "_node_visibility",  "_node_hoverability", "_node_selectability",
        "_audio",      "_mesh_quantization"};
    const char *after_vendor = strchr(extension, '_');
    for (size_t i = 0; after_vendor && i < sizeof starts / sizeof *starts; i++)
        if (starts_with(span_of(after_vendor), starts[i])) return true;
    return same_text(extension, PHYSICS_EXTENSION) || same_text(extension, SHAPES_EXTENSION);
}

static void check_extensions(Reading *reading, const json_t *root) {
    const json_t *required = cn_array_field(reading, root, "extensionsRequired"),
                 *used = cn_array_field(reading, root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = cn_text_item(reading, required, i);
        if (!is_harmless(name))
            cn_reject(reading, CAIRN_UNSUPPORTED, "the file needs %s, which Cairn lacks; export it without",
                      quoted(name).text);
    }
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = cn_text_item(reading, used, i);
        if (!is_harmless(name)) cn_note(reading, "the extension %s is skipped", quoted(name).text);
    }
}

void cn_open_gltf(Gltf *gltf) {
    Reading *reading = gltf->reading;
    Span json = {0};
    const bool is_glb = starts_with(reading->source.bytes, "glTF");
    if (is_glb ? !unpack_glb(gltf, &json) : !cn_source_as_text(&reading->source)) return;
    if (!is_glb) json = reading->source.bytes;
    const json_t *root = gltf->root = check_extent(&reading->source, json) ? parse(reading, json) : NULL;
    reading->locate = cn_locate_json, reading->locate_context = root;
    check_version(reading, root);
    check_extensions(reading, root);
    gltf->buffers = cn_list_field(reading, root, "buffers");
    gltf->views = cn_list_field(reading, root, "bufferViews");
    gltf->accessors = cn_list_field(reading, root, "accessors");
    gltf->meshes = cn_list_field(reading, root, "meshes");
    gltf->skins = cn_list_field(reading, root, "skins");
    gltf->nodes = cn_list_field(reading, root, "nodes");
    gltf->shapes = cn_list_field(reading, cn_extension_of(reading, root, SHAPES_EXTENSION), "shapes");
    const json_t *physics = cn_extension_of(reading, root, PHYSICS_EXTENSION);
    gltf->materials = cn_list_field(reading, physics, "physicsMaterials");
    gltf->filters = cn_list_field(reading, physics, "collisionFilters");
    gltf->joints = cn_list_field(reading, physics, "physicsJoints");
}
