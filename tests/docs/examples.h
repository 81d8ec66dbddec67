#ifndef CAIRN_TESTS_EXAMPLES_H
#define CAIRN_TESTS_EXAMPLES_H

#include "cairn/cairn.h"

typedef void Example(cairn_world *world, cairn_body a, cairn_body b, cairn_body carrier);

// Ends with null.
extern Example *const examples[];

#endif
