# What the package checks share. Each works in a new folder, outside the checkout, with a copy of the game.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
build=$(cd "${1:-.}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$here/game" game && cp "$root/demos/hello.c" game

fail() { echo "$0: $*" >&2 && exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "failed: $*"; }; }
prints() { "$2" | grep -q "$1" || fail "$2 does not print $1"; } # TEXT PROGRAM

play() { # BUILD_FOLDER [CMAKE_OPTION...]
    quietly cmake -S game -G Ninja -B "$@"
    quietly cmake --build "$1"
    prints 'y = 0.50' "$1/hello"
    prints '^2 down' "$1/skittles"
}

# The blocks of one language in a page are a file.
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/$2.md"; }
