#!/bin/sh
# For any system with a shell: builds and installs the library alone, and checks its bits from a game.
. "$(dirname "$0")/common.sh"

quietly cmake -S "$root" -B library -G Ninja -DCAIRN_BUILD_IO=OFF -DCAIRN_BUILD_LUA=OFF
quietly cmake --build library
quietly cmake --install library --prefix "$work/prefix"
cp -R "$root/tests/ports/stored_hash.c" "$root/tests/support" game
play found -DCMAKE_PREFIX_PATH="$work/prefix"
found/stored_hash
