// The files that a scene's file names, and which of them it may.
#ifndef CAIRN_IO_SCENE_SIDE_FILES_H
#define CAIRN_IO_SCENE_SIDE_FILES_H

#include "io/scene/reading.h"

// A copy with its percent escapes decoded, or null.
char *cn_unescape(Reading *reading, Span uri);

// The path from the scene's folder that a URI means in the side file `base`, which is "" for the scene's own
// file. Null if it is refused.
const char *cn_resolve_uri(Reading *reading, const char *base, Span uri);

// Each file is read once, and lasts until they are closed.
bool cn_open_side_file(Reading *reading, const char *path, Span *bytes);
void cn_close_side_files(Reading *reading);

// The bytes of a data URI or of a side file.
bool cn_fetch(Reading *reading, Span uri, Span *bytes);

#endif
