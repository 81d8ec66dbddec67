// The COLLADA reader.
#ifndef CAIRN_IO_COLLADA_COLLADA_H
#define CAIRN_IO_COLLADA_COLLADA_H

#include "io/scene/reading.h"

void cn_read_collada(Reading *reading);

#endif
