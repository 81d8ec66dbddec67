#include "core/bytes/container.h"

#include "core/error.h"

#include <inttypes.h>

// What tests/ports/stored_hash.c computes: a hash of where one scene ends, and of its save. So it changes
// with any change to results or to the cache part.
#define SIMULATION_VERSION UINT64_C(0x6289ec11808b7a08)

// A transfer as text would change the first byte or the last two.
static const uint8_t signature[8] = {0x89, 'C', 'A', 'I', 'R', 'N', '\r', '\n'};

typedef struct {
    uint8_t signature[8];
    uint32_t format, kind;
    uint64_t simulation;
    uint32_t lasting_size, cache_size;
} Header;
_Static_assert(sizeof(Header) == HEADER_BYTES, "a header has no padding");

uint64_t cairn_simulation_version(void) { return SIMULATION_VERSION; }

// CRC-32, as in PNG and zlib, eight bytes at a time. tables[k][b] is the remainder of the byte b and k zeros.
// They take microseconds to make.
static uint32_t checksum_of(const uint8_t *bytes, size_t size) {
    uint32_t tables[8][256], remainder = UINT32_MAX;
    for (uint32_t byte = 0; byte < 256; byte++) {
        tables[0][byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            tables[0][byte] = tables[0][byte] >> 1 ^ (tables[0][byte] & 1) * 0xEDB88320u;
    }
    for (uint32_t k = 1; k < 8; k++)
        for (uint32_t byte = 0; byte < 256; byte++)
            tables[k][byte] = tables[k - 1][byte] >> 8 ^ tables[0][tables[k - 1][byte] & 0xFF];
    for (uint64_t word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        word ^= remainder, remainder = 0;
        UNROLL for (uint32_t k = 0; k < 8; k++) remainder ^= tables[7 - k][word >> 8 * k & 0xFF];
    }
    for (; size; size--) remainder = remainder >> 8 ^ tables[0][(remainder ^ *bytes++) & 0xFF];
    return ~remainder;
}

// ---- Writing

void cn_begin_container(Writer *lasting) {
    cn_write(lasting, "header", CAIRN_VALUE_U8, &(Header){.format = 0}, HEADER_BYTES);
}

bool cn_seal_container(SaveKind kind, Writer *lasting, Writer *cache, cairn_bytes *bytes,
                       cairn_error *error) {
    ByteArray *all = &lasting->bytes;
    Header header = {
        {0}, SAVE_FORMAT, kind, SIMULATION_VERSION, all->count - HEADER_BYTES, cache->bytes.count};
    memcpy(header.signature, signature, sizeof signature);
    cn_write(lasting, "cache", CAIRN_VALUE_U8, cache->bytes.items, cache->bytes.count);
    array_release(cache->memory, &cache->bytes);
    if (!lasting->status) {
        memcpy(all->items, &header, sizeof header);
        write_u32(lasting, "checksum", checksum_of(all->items, all->count));
    }
    if (!cn_check_writer(lasting, error) || !cn_check_writer(cache, error)) {
        array_release(lasting->memory, all);
        return false;
    }
    *bytes = (cairn_bytes){all->items, all->count, all->capacity, lasting->memory->allocator};
    return true;
}

void cairn_bytes_release(cairn_bytes *bytes) {
    if (!bytes || !bytes->data) return;
    bytes->allocator.release(bytes->allocator.context, bytes->data, bytes->capacity);
    *bytes = (cairn_bytes){0};
}

// ---- Reading

cairn_load_def cairn_load_defaults(void) {
    return (cairn_load_def){.cookie = DEF_COOKIE, .max_bytes = UINT64_MAX};
}

bool cn_begin_input(Input *input, const cairn_load_def *def) {
    *input = (Input){.def = def ? *def : cairn_load_defaults(), .trail = trail_at("its parts", NONE, 0)};
    return cn_check_cookie(&input->error, "cairn_load_defaults", input->def.cookie) &&
           cn_check_allocator(&input->error, input->def.allocator);
}

static bool check_identity(cairn_error *error, SaveKind kind, const Header *header, uint64_t size) {
    if (size == 0) return cn_fail(error, CAIRN_BAD_FILE, "the save is empty");
    if (memcmp(header->signature, signature, size < sizeof signature ? (size_t)size : sizeof signature) != 0)
        return cn_fail(
            error, CAIRN_BAD_FILE, "it is not a Cairn save%s",
            memcmp(header->signature + 1, signature + 1, 5) ? "" : " any more: it has been copied as text");
    if (size < HEADER_BYTES)
        return cn_fail(error, CAIRN_BAD_FILE, "the save is truncated: it ends within its header");
    if (header->format > SAVE_FORMAT)
        return cn_fail(error, CAIRN_UNSUPPORTED,
                       "the save is of format %" PRIu32 ", from a newer Cairn; this one reads up to %d",
                       header->format, SAVE_FORMAT);
    if (header->format == 0 || (header->kind != SAVED_WORLD && header->kind != SAVED_SHAPE))
        return cn_fail(error, CAIRN_BAD_FILE,
                       "the save is corrupt: its header names no format or no content");
    return header->kind == kind ||
           cn_fail(error, CAIRN_BAD_FILE, "the save holds %s",
                   kind == SAVED_WORLD ? "a shape, not a world" : "a world, not a shape");
}

bool cn_check_header(Input *input, SaveKind kind, const uint8_t *bytes, uint64_t size) {
    Header header = {.format = 0};
    if (size) memcpy(&header, bytes, size < sizeof header ? (size_t)size : sizeof header);
    if (!check_identity(&input->error, kind, &header, size)) return false;
    const uint64_t whole = (uint64_t)HEADER_BYTES + header.lasting_size + header.cache_size + CHECKSUM_BYTES;
    const uint64_t most = input->def.max_bytes < MAX_SAVE_BYTES ? input->def.max_bytes : MAX_SAVE_BYTES;
    if (size > most)
        return cn_fail(&input->error, CAIRN_LIMIT_EXCEEDED,
                       "the save is too large: it has %" PRIu64 " bytes, and the limit is %" PRIu64, size,
                       most);
    return size == whole || cn_fail(&input->error, CAIRN_BAD_FILE,
                                    "the save %s: it has %" PRIu64 " bytes, and its header says %" PRIu64,
                                    size < whole ? "is truncated" : "has bytes after its end", size, whole);
}

bool cn_open_container(Input *input, SaveKind kind, const uint8_t *bytes, size_t size) {
    if ((size && !cn_check_not_null(&input->error, "data", bytes)) ||
        !cn_check_header(input, kind, bytes, size))
        return false;
    Header header;
    uint32_t checksum;
    memcpy(&header, bytes, sizeof header);
    memcpy(&checksum, bytes + size - CHECKSUM_BYTES, sizeof checksum);
    if (checksum != checksum_of(bytes, size - CHECKSUM_BYTES))
        return cn_fail(&input->error, CAIRN_BAD_FILE, "the save is corrupt: its checksum does not match");
    input->lasting = (Reader){.next = bytes + HEADER_BYTES,
                              .left = header.lasting_size,
                              .error = &input->error,
                              .trail = &input->trail};
    input->cache_part = input->lasting;
    input->cache_part.next += header.lasting_size, input->cache_part.left = header.cache_size;
    input->report =
        (cairn_load_report){.format = header.format, .rebuilt = header.simulation != SIMULATION_VERSION};
    input->cache = input->report.rebuilt ? NULL : &input->cache_part;
    input->size = size;
    return true;
}
