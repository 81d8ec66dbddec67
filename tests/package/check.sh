#!/bin/sh
# Installs a build, and uses it as a game would: through find_package and pkg-config, from C99 and C++11.
#   check.sh BUILD_FOLDER
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix" >/dev/null
"$work/prefix/bin/cairn" --version

cmake -S "$here" -B "$work/game" -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build "$work/game" >/dev/null
"$work/game/game" | grep -q 'y = 0.50'

# The blocks of one language in a page are a file each.
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$here/../../docs/${2:-embedding}.md"; }
mkdir "$work/page"
blocks cmake >"$work/page/CMakeLists.txt"
blocks c >"$work/page/game.c"
cmake -S "$work/page" -B "$work/page/build" -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" \
    -DCMAKE_C_FLAGS='-std=c99 -pedantic -Wall -Wextra -Werror' >/dev/null
cmake --build "$work/page/build" >"$work/log" || { cat "$work/log" && exit 1; }
"$work/page/build/game" >"$work/printed"
blocks text | diff - "$work/printed"

PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name cairn.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH="$PKG_CONFIG_PATH/.."
flags=$(pkg-config --cflags --libs cairn_io)
cc -std=c99 "$here/../../demos/hello.c" $flags -o "$work/hello"
"$work/hello" | grep -q 'y = 0.50'
for page in broadphase files rollback characters vehicles ragdolls water-and-air breakage soft-bodies; do
    blocks c $page | cc -x c -std=c99 -pedantic -Wall -Werror - $flags -lm -o "$work/$page"
    "$work/$page" "$here/../io/samples/door.dae" >"$work/printed"
    blocks text $page | diff - "$work/printed"
done
cc -std=c99 "$here/glm.c" $flags -o "$work/glm"
"$work/glm"

for header in "$work"/prefix/include/cairn/*.h; do
    line="#include <cairn/$(basename "$header")>"
    echo "$line" | cc -x c -std=c99 -pedantic -Wall -Wextra -Werror -I"$work/prefix/include" -fsyntax-only -
    echo "$line" | c++ -x c++ -std=c++11 -pedantic -Wall -Wextra -Werror -I"$work/prefix/include" -fsyntax-only -
done
