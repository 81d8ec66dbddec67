#include "io/collada/xml.h"

#include <expat.h>

enum { BYTES_AN_ITEM = 8 }; // of text, which entities may have multiplied

typedef struct {
    Reading *reading;
    XML_Parser parser;
    Document *document;
    Element *open, *latest; // whose end comes next, and its last child so far
    uint32_t depth, kept_depth, count, first_line;
    ByteArray text;
    Element place; // for a fault
} Builder;

static bool is_listed(const char *word, const char *const *list) {
    while (*list && !same_text(word, *list)) list++;
    return *list;
}

const char *cn_attribute(const Element *element, const char *name) {
    for (const char **pair = element ? element->attributes : NULL; pair && *pair; pair += 2)
        if (same_text(pair[0], name)) return pair[1];
    return NULL;
}

Element *cn_element_by_id(const Document *document, const char *name, Span id) {
    const Table *ids = cn_table_find(&document->ids, span_of(name));
    return ids ? cn_table_find(ids, id) : NULL;
}

void cn_locate_element(const void *context, Where where, Location *location) {
    const Element *element = where.item;
    (void)context;
    location->line = element->line;
    if (*element->document->path) location->file = element->document->path;
    if (element->name)
        (void)snprintf(location->path, sizeof location->path, "<%s%s%s>", quoted(element->name).text,
                       where.field ? " " : "", where.field ? where.field : "");
}

// ---- Building

// The reading, at the parser's line.
static Reading *here(Builder *builder) {
    builder->place =
        (Element){.document = builder->document,
                  .line = builder->first_line - 1 + (uint32_t)XML_GetCurrentLineNumber(builder->parser)};
    return at(builder->reading, &builder->place, NULL);
}

static bool carries_on(const Builder *builder) {
    if (failed(builder->reading)) XML_StopParser(builder->parser, XML_FALSE);
    return !failed(builder->reading);
}

static const char *copy_of(Reading *reading, const char *text, size_t size) {
    char *copy = cn_spend(reading, size / BYTES_AN_ITEM) ? cn_take(reading, size + 1, 1) : NULL;
    return copy && size ? memcpy(copy, text, size) : "";
}

// Only those that are read, so that looking for one is quick.
static const char **keep_attributes(Reading *reading, const char **given) {
    static const char *const wanted[] = {
        "id",     "sid",    "name",       "url",        "source",         "semantic",
        "offset", "count",  "stride",     "meter",      "version",        "body",
        "target", "parent", "constraint", "rigid_body", "convex_hull_of", NULL};
    const char *kept[2 * sizeof wanted / sizeof *wanted];
    size_t count = 0;
    for (; *given && cn_spend(reading, 1); given += 2) {
        if (!is_listed(given[0], wanted)) continue;
        kept[count++] = copy_of(reading, given[0], strlen(given[0]));
        kept[count++] = copy_of(reading, given[1], strlen(given[1]));
    }
    const char **attributes = count ? cn_take(reading, count + 1, sizeof *attributes) : NULL;
    return attributes ? memcpy(attributes, kept, count * sizeof *kept) : NULL;
}

static void enter_id(Reading *reading, Element *element) {
    const char *id = cn_attribute(element, "id");
    void **ids = id ? cn_slot(reading, &element->document->ids, span_of(element->name)) : NULL;
    if (ids && !*ids) *ids = cn_take(reading, 1, sizeof(Table));
    void **slot = ids && *ids ? cn_slot(reading, *ids, span_of(id)) : NULL;
    if (slot && *slot) ((Element *)*slot)->id_repeats = true;
    if (slot && !*slot) *slot = element;
}

// Old Blender gives a body a name and no sid. Children are entered last first, so each chain is in order.
static void enter_sids(Reading *reading, Element *parent) {
    Element *reversed = NULL;
    for (Element *child = parent->first_child; child; child = child->next_sibling)
        child->same_sid = reversed, reversed = child;
    while (reversed) {
        Element *child = reversed;
        const char *sid =
            cn_attribute(child, "sid") ? cn_attribute(child, "sid") : cn_attribute(child, "name");
        void **slot = sid ? cn_slot(reading, &parent->sids, span_of(sid)) : NULL;
        reversed = child->same_sid, child->same_sid = slot ? *slot : NULL;
        if (slot) *slot = child;
    }
}

static void on_start(void *context, const char *name, const char **attributes) {
    static const char *const hollow[] = {
        "extra",          "technique",           "library_animations", "library_effects",
        "library_images", "library_controllers", "bind_material",      NULL};
    Builder *builder = context;
    Reading *reading = here(builder);
    if (++builder->depth > CAIRN_IO_MAX_DEPTH)
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "elements are nested deeper than the limit of %d",
                  CAIRN_IO_MAX_DEPTH);
    if (++builder->count > CAIRN_IO_MAX_VALUES)
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "more than the limit of %d elements", CAIRN_IO_MAX_VALUES);
    cn_spend(reading, 1);
    if (builder->depth > builder->kept_depth + 1 ||
        (builder->open && is_listed(builder->open->name, hollow))) {
        carries_on(builder);
        return;
    }
    const char *colon = strrchr(name, ':'), *local = colon ? colon + 1 : name;
    const Element fresh = {.name = copy_of(reading, local, strlen(local)),
                           .attributes = keep_attributes(reading, attributes),
                           .text = span_of(""),
                           .line = builder->place.line,
                           .document = builder->document,
                           .parent = builder->open};
    Element *element = cn_take(reading, 1, sizeof *element), *parent = builder->open;
    if (!carries_on(builder)) return;
    *element = fresh;
    *(builder->latest ? &builder->latest->next_sibling
      : parent        ? &parent->first_child
                      : &builder->document->root) = element;
    if (parent && is_named(element, "asset")) parent->asset = element;
    enter_id(reading, element);
    builder->open = element, builder->latest = NULL, builder->kept_depth++, builder->text.count = 0;
}

static void on_text(void *context, const char *text, int size) {
    Builder *builder = context;
    if (builder->depth > builder->kept_depth || builder->latest) return;
    if (!array_reserve_more(builder->reading->source.memory, &builder->text, (uint32_t)size + 1))
        cn_reject_memory(builder->reading);
    cn_spend(here(builder), (uint32_t)size / BYTES_AN_ITEM);
    if (!carries_on(builder)) return;
    memcpy(builder->text.items + builder->text.count, text, (size_t)size);
    builder->text.count += (uint32_t)size;
}

static void on_end(void *context, const char *name) {
    Builder *builder = context;
    Element *element = builder->open;
    (void)name;
    if (builder->depth-- > builder->kept_depth || !carries_on(builder)) return;
    if (!element->first_child)
        element->text =
            span_of(copy_of(builder->reading, (const char *)builder->text.items, builder->text.count));
    if (is_named(element, "physics_model")) enter_sids(builder->reading, element);
    builder->open = element->parent, builder->latest = element, builder->kept_depth--;
}

// ---- Entities

static void on_entity(void *context, const char *name, int is_parameter, const char *value, int size,
                      const char *base, const char *system, const char *public_id, const char *notation) {
    Builder *builder = context;
    (void)is_parameter, (void)size, (void)base, (void)system, (void)public_id, (void)notation;
    if (!value || !(builder->reading->def->allow & CAIRN_ALLOW_ENTITIES))
        cn_reject(here(builder), CAIRN_UNSUPPORTED, "it declares the XML entity \"%s\", %s",
                  quoted(name).text,
                  value ? "and entities are not allowed" : "which is external, and those are never read");
    carries_on(builder);
}

static void on_unknown_entity(void *context, const char *name, int is_parameter) {
    (void)is_parameter;
    cn_reject(here(context), CAIRN_UNSUPPORTED, "the XML entity \"%s\" is not declared in the file",
              quoted(name).text);
    carries_on(context);
}

// ---- Parsing

static void feed(Builder *builder, Span text) {
    XML_SetUserData(builder->parser, builder);
    XML_SetElementHandler(builder->parser, on_start, on_end);
    XML_SetCharacterDataHandler(builder->parser, on_text);
    XML_SetEntityDeclHandler(builder->parser, on_entity);
    XML_SetSkippedEntityHandler(builder->parser, on_unknown_entity);
    if (XML_Parse(builder->parser, (const char *)text.begin, (int)span_size(text), XML_TRUE) == XML_STATUS_OK)
        return;
    const enum XML_Error fault = XML_GetErrorCode(builder->parser);
    if (fault == XML_ERROR_NO_MEMORY) cn_reject_memory(builder->reading);
    cn_reject(here(builder),
              fault == XML_ERROR_AMPLIFICATION_LIMIT_BREACH ? CAIRN_LIMIT_EXCEEDED : CAIRN_BAD_FILE,
              "it is not well-formed XML: %s",
              fault == XML_ERROR_NO_ELEMENTS && builder->open ? "it ends within an element"
                                                              : XML_ErrorString(fault));
}

// The bytes tell the encoding, because what a file declares is often left over from before it was saved
// again.
Document *cn_parse_xml(Reading *reading, const char *path, Span bytes) {
    Source source = {*path ? path : reading->source.name, reading->source.memory, reading->source.error,
                     .bytes = bytes};
    Builder builder = {reading, .document = cn_take(reading, 1, sizeof(Document))};
    if (builder.document && cn_source_as_text(&source)) {
        const Span text = after_spaces(source.bytes);
        builder.document->path = path, builder.first_line = cn_line_at(source.bytes, text.begin);
        builder.parser = XML_ParserCreate(cn_is_utf8(text) ? "UTF-8" : "ISO-8859-1");
        if (builder.parser)
            feed(&builder, text);
        else
            cn_reject_memory(reading);
        XML_ParserFree(builder.parser);
    }
    at(reading, NULL, NULL);
    array_release(source.memory, &builder.text);
    cn_source_release(&source);
    return failed(reading) ? NULL : builder.document;
}
