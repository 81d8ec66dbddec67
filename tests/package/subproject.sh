#!/bin/sh
# Builds a game that fetches Cairn from a local git repository, with reckless flags and no cglm to be found.
# Another local repository, of the installed headers, stands in for cglm's.
. "$(dirname "$0")/common.sh"

commit() { # FOLDER
    git -C "$1" init -q -b main && git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email=test@invalid commit -q -m copy
}

cglm=$(pkg-config --variable=includedir cglm)
mkdir -p cairn cglm/include
cp -R "$root/CMakeLists.txt" "$root/cmake" "$root/include" "$root/src" cairn && commit cairn
cp -R "$cglm/cglm" cglm/include && commit cglm
git -C cglm tag "$(sed -n 's/.*GIT_TAG \([^ ]*\).*/\1/p' cairn/cmake/cglm.cmake)"
export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/cglm.insteadOf"
GIT_CONFIG_VALUE_0=$(sed -n 's/.*GIT_REPOSITORY \([^ ]*\).*/\1/p' cairn/cmake/cglm.cmake)
export GIT_CONFIG_VALUE_0

cp -R "$root/tests/ports/stored_hash.c" "$root/tests/support" game
play fetched -DCAIRN_URL="file://$work/cairn" -DCMAKE_IGNORE_PATH="$cglm" -DCMAKE_C_FLAGS='-O2 -ffast-math -march=native'
quietly fetched/stored_hash
ninja -C fetched -t deps | grep -q 'cairn_cglm-src/include/cglm' || fail "the fetched cglm was not used"

# Nothing of Cairn's reaches the game but its headers, and the game installs nothing of it.
compiling() { ninja -C "$1" -t commands hello | grep 'hello\.c$'; }
quietly cmake -S game -B added -G Ninja -DCAIRN_FOLDER="$work/cairn"
for folder in fetched added; do
    leaked=$(compiling $folder | tr -s ' ' '\n' | grep '^-' | grep -v '^-I.*/include$\|^-M\|^-[oc]$\|^-O2$\|^-ffast-math$\|^-march=native$' || true)
    [ -z "$leaked" ] || fail "the game is compiled with $leaked"
    ! grep -q '^CMAKE_BUILD_TYPE:STRING=.' $folder/CMakeCache.txt || fail "the game's build type was set"
done
quietly cmake --install fetched --prefix prefix
[ ! -e prefix ] || fail "the game installed Cairn"

# The manual's way to fetch it.
mkdir page && cp game/hello.c page/game.c
blocks cmake packages >page/CMakeLists.txt
quietly cmake -S page -B page/build -G Ninja -DCAIRN_URL="file://$work/cairn"
ninja -C page/build -t commands game | grep -q 'libcairn\.a' || fail "the manual's game does not link Cairn"
