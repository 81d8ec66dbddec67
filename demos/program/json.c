#include "program/program.h"

#include <stdlib.h>
#include <string.h>

json_t *json_of_name(const char *name) {
    json_t *string = json_string(name);
    char *plain = string ? NULL : malloc(strlen(name) + 1);
    if (!plain) return string;
    memcpy(plain, name, strlen(name) + 1);
    for (char *at = plain; *at; at++)
        if ((unsigned char)*at >= 0x80) *at = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

int print_json(json_t *value) {
    if (!value) return complain(STATUS_FAILED, "out of memory while writing JSON");
    // A failed write shows when the output is flushed.
    (void)json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    (void)putchar('\n');
    json_decref(value);
    return STATUS_DONE;
}
