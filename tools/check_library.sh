#!/bin/sh
# Checks a built library for what would break the same bits everywhere: fused or estimated arithmetic, calls to
# libm's inexact functions, and mutable globals.
#   check_library.sh LIBRARY [TOOL_PREFIX]
set -eu
library=$1 prefix=${2:-}
status=0

forbid() { # REASON PATTERN, on standard input
    if found=$(grep -E -m 3 "$2"); then
        printf '%s %s:\n%s\n' "$library" "$1" "$found" >&2
        return 1
    fi
}

code=$("${prefix}objdump" -d --no-show-raw-insn "$library")
symbols=$("${prefix}objdump" -t "$library")
printf '%s\n' "$code" | forbid "has fused or estimated arithmetic" \
    '\s(vfn?m(add|sub)\w*|fn?m(add|sub)|fml[as]|v?(rcp|rsqrt)(14)?[ps][sd]|frecpe|frsqrte)\s' || status=1
printf '%s\n' "$symbols" | forbid "calls an inexact function" \
    'UND.*\s(a?(sin|cos|tan)h?|sincos|atan2|exp2?|log(2|10)?|pow|hypot|cbrt|fma)f?$' || status=1
printf '%s\n' "$symbols" | grep -v '\.data\.rel\.ro' | forbid "has a mutable global" '\sO\s+\.(data|bss)' || status=1
exit $status
