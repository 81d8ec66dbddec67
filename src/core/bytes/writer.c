#include "core/bytes/writer.h"

#include "core/bytes/container.h"
#include "core/error.h"

static void note_probed(Writer *writer, const char *name, cairn_value_type type, size_t count) {
    Probe *probe = writer->probe;
    const uint32_t index = (probe->offset - writer->bytes.count) / value_size(type);
    probe->found = true, probe->type = type, probe->handle = writer->trail.handle;
    probe->offset = writer->bytes.count + index * value_size(type);
    cn_name_object(&writer->trail, probe->object);
    cn_name_field(&writer->trail, name, count > 1 ? index : NONE, probe->field);
}

void cn_write(Writer *writer, const char *name, cairn_value_type type, const void *values, size_t count) {
    if (!writer || writer->status || type & writer->omitted || count == 0) return;
    const uint64_t size = (uint64_t)count * value_size(type), end = writer->bytes.count + size;
    if (!writer->memory) {
        writer->hash = mix_bytes(writer->hash, values, (size_t)size);
    } else if (end > MAX_SAVE_BYTES) {
        writer->status = CAIRN_LIMIT_EXCEEDED;
    } else if (!array_reserve(writer->memory, &writer->bytes, end)) {
        writer->status = CAIRN_OUT_OF_MEMORY;
    } else {
        if (writer->probe && !writer->probe->found && end > writer->probe->offset)
            note_probed(writer, name, type, count);
        memcpy(writer->bytes.items + writer->bytes.count, values, (size_t)size);
        writer->bytes.count = (uint32_t)end;
    }
}

void cn_write_record(Writer *writer, const Layout *layout, const void *record) {
    for (const Field *field = layout->fields; writer && field->name; field++) {
        const void *member = (const char *)record + field->offset;
        if (field->records)
            cn_write_records(writer, field->name, field->records, member,
                             (uint32_t)(field->size / field->records->size));
        else
            cn_write(writer, field->name, field->type, member, field->size / value_size(field->type));
    }
}

void cn_write_records(Writer *writer, const char *name, const Layout *layout, const void *records,
                      uint32_t count) {
    for (uint32_t i = 0; writer && i < count; i++) {
        Trail *trail = &writer->trail;
        enter_field(trail, name, i, count);
        cn_write_record(writer, layout, (const char *)records + i * layout->size);
        trail->depth--;
    }
}

bool cn_check_writer(const Writer *writer, cairn_error *error) {
    if (writer->status == CAIRN_OUT_OF_MEMORY) return cn_fail_memory(error, "saving");
    if (writer->status == CAIRN_LIMIT_EXCEEDED)
        return cn_fail(error, writer->status, "a save must be less than 4 GiB");
    return !writer->status || cn_fail(error, writer->status,
                                      "a module gave cairn_write null values or a type that there is not");
}

void cairn_write(cairn_writer *writer, const char *name, cairn_value_type type, const void *values,
                 uint32_t count) {
    if (is_value_type(type) && (values || count == 0))
        cn_write(writer, name ? name : "", type, values, count);
    else if (writer)
        writer->status = CAIRN_INVALID_ARGUMENT;
}

void cairn_write_shape(cairn_writer *writer, const char *name, cairn_shape *shape) {
    if (writer && !writer->status) writer->write_shape(writer, name ? name : "", shape);
}
