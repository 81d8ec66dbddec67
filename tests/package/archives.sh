#!/bin/sh
# Makes a build's packages, unpacks each, and uses what is in it.
#   archives.sh BUILD_FOLDER
. "$(dirname "$0")/common.sh"

quietly cpack --config "$build/CPackConfig.cmake" -B "$work/binary"
mkdir tar && tar -xzf binary/*.tar.gz -C tar --strip-components 1
dpkg-deb --extract binary/*.deb deb
dpkg-deb --field binary/*.deb Depends | grep -q libc6 || fail "the .deb does not depend on libc6"
for prefix in "$work/tar" "$work/deb/usr"; do
    quietly "$prefix/bin/cairn" run tower --steps 10
    play "$prefix/game" -DCMAKE_PREFIX_PATH="$prefix"
done

quietly cpack --config "$build/CPackSourceConfig.cmake" -B "$work/source"
tar -xzf source/*.tar.gz
for unwanted in build .git; do [ ! -e cairn-*/$unwanted ] || fail "the source package has $unwanted"; done
quietly cmake -S cairn-* -B configured -G Ninja -DCAIRN_BUILD_TESTS=ON
