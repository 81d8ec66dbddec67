#!/bin/sh
# Installs a build, moves it, and uses it as a game would: through find_package and pkg-config, from C99, C++11 and Lua.
#   installed.sh BUILD_FOLDER
. "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix first
mv first prefix
libraries=$(dirname "$(dirname "$(find "$work/prefix" -name cairn.pc)")")
quietly prefix/bin/cairn run tower --steps 10
play found -DCMAKE_PREFIX_PATH="$work/prefix"

if [ -f "$libraries/lua/5.4/cairn.so" ]; then
    blocks lua lua | sed '/^print(pcall/q' | LUA_CPATH="$libraries/lua/5.4/?.so" lua5.4 - >printed
    blocks text lua | diff - printed
    quietly prefix/bin/cairn run "$root/demos/seesaw.lua"
fi

mkdir page
blocks cmake embedding >page/CMakeLists.txt
blocks c embedding >page/game.c
quietly cmake -S page -B page/build -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_C_FLAGS='-std=c99 -pedantic -Wall -Wextra -Werror'
quietly cmake --build page/build
page/build/game >printed
blocks text embedding | diff - printed

export PKG_CONFIG_PATH="$libraries/pkgconfig" LD_LIBRARY_PATH="$libraries"
flags=$(pkg-config --cflags --libs cairn_io)
for page in broadphase files rollback characters vehicles ragdolls water-and-air breakage soft-bodies; do
    blocks c $page | cc -x c -std=c99 -pedantic -Wall -Werror - $flags -lm -o $page
    ./$page "$root/tests/io/samples/door.dae" >printed
    blocks text $page | diff - printed
done
cc -std=c99 "$here/glm.c" $(pkg-config --cflags --libs cairn) -lm -o glm
./glm

for header in prefix/include/cairn/*.h; do
    line="#include <cairn/$(basename "$header")>"
    echo "$line" | cc -x c -std=c99 -pedantic -Wall -Wextra -Werror -Iprefix/include -fsyntax-only -
    echo "$line" | c++ -x c++ -std=c++11 -pedantic -Wall -Wextra -Werror -Iprefix/include -fsyntax-only -
done

# The libraries export the listing's functions, and nothing else.
if [ -f "$libraries/libcairn.so" ]; then nm -D --defined-only "$libraries"/libcairn*.so; else nm -g --defined-only "$libraries"/libcairn*.a; fi |
    awk 'NF == 3 { print $3 }' | sort >exported
grep -v '^typedef\|^static\|cairn_lua_' "$root/api.txt" | sed -n 's/^[^[(]*[ *]\(cairn_[a-z0-9_]*\)(.*/\1/p' | sort | diff - exported
