// What goes round every call of the API in a file that is compiled with the header from wrap_api.py.
#ifndef CAIRN_TESTS_WRAPPED_API_H
#define CAIRN_TESTS_WRAPPED_API_H

#include "cairn/cairn.h"

// A function that changes a world.
typedef struct {
    const char *name;
    cairn_status (*try_with_nulls)(cairn_world *world); // -1 if it returns no status
} Change;

enum { MAX_CHANGES = 256 };

extern const Change changes[];              // ends with nulls
extern uint64_t change_counts[MAX_CHANGES]; // of the wrapped calls so far

// While this is set, wrapped calls on this thread are made rounding up and flushing denormals, and the
// program ends if one does not leave that mode as it was.
extern _Thread_local bool is_host_hostile;

void set_hostile_mode(bool hostile);
bool is_in_hostile_mode(void);

void enter_api(int change); // -1 for any other function
void leave_api(void);

#endif
