// The code of stb's header.
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>
