#!/bin/bash
# Usage: FC=compiler archive.sh ARCHIVE
# Unpacks the binary archive, and builds the first C and Fortran examples in every documented way.
archive=$(realpath "$1")
# shellcheck source=tests/install/outside.sh
. tests/install/outside.sh

mkdir emuq
tar -xzf "$archive" -C emuq --strip-components=1
prefix=$PWD/emuq
if grep -rIlF "$root" emuq; then echo "those files name the checkout" && exit 1; fi
for crate in libm clap; do grep -qE "^$crate-[0-9]" emuq/share/doc/emuq/CREDITS; done
if grep -qE '^(criterion|cbindgen)-' emuq/share/doc/emuq/CREDITS; then echo "tools are credited" && exit 1; fi
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

mkdir plain
from_manual c README.md >plain/first.c
from_manual fortran docs/fortran.md >plain/first.f90
c_output=' +- '
fortran_output='inputs are not ruled out'

cd plain
read -ra shared < <(pkg-config --cflags --libs emuq)
read -ra static < <(pkg-config --static --cflags --libs emuq)
cc -static first.c "${static[@]}" -o c_static 2>/dev/null
cc first.c "${shared[@]}" -lm -o c_shared
"$FC" "$(pkg-config --variable=source emuq-fortran)" first.f90 \
    "${static[@]/#-lemuq/-l:libemuq.a}" -o fortran_static
links static c_static
links static fortran_static
prints "$c_output" ./c_static
prints "$fortran_output" ./fortran_static

export LD_LIBRARY_PATH=$prefix/lib
from_manual sh docs/fortran.md >manual.sh
prints "$c_output" ./c_shared
prints "$fortran_output" sh -e manual.sh
links shared c_shared
links shared first
unset LD_LIBRARY_PATH
cd ..

cp -r "$root/examples/fortran" examples
prints 'Filtered mean' make -C examples FC="$FC" FFLAGS=-O0

mkdir cmake_fortran
cp plain/first.f90 "$root/examples/fortran/four_jobs.f" cmake_fortran
from_manual cmake docs/fortran.md >cmake_fortran/CMakeLists.txt
cat >>cmake_fortran/CMakeLists.txt <<'END'
find_package(emuq REQUIRED)
add_executable(four_jobs four_jobs.f)
target_link_libraries(four_jobs emuq::fortran)
END
cmake_build cmake_fortran -DCMAKE_PREFIX_PATH="$prefix"
prints "$fortran_output" cmake_fortran/build/first
prints 'Filtered mean' cmake_fortran/build/four_jobs

mkdir cmake_c
cp plain/first.c cmake_c
cat >cmake_c/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(first C)
find_package(emuq 99 QUIET)
if(emuq_FOUND)
  message(FATAL_ERROR "a later version was accepted")
endif()
find_package(emuq REQUIRED)
add_executable(static first.c)
target_link_libraries(static emuq::emuq)
add_executable(shared first.c)
target_link_libraries(shared emuq::shared m)
END
cmake_build cmake_c -DCMAKE_PREFIX_PATH="$prefix"
for kind in static shared; do
    links $kind cmake_c/build/$kind
    prints "$c_output" cmake_c/build/$kind
done

export LIBRARY_PATH=$prefix/lib LD_LIBRARY_PATH=$prefix/lib FPM_FC=$FC
mkdir -p fpm_first/app fpm_legacy/app
cp plain/first.f90 fpm_first/app/main.f90
from_manual toml docs/fortran.md >fpm_first/fpm.toml
prints "$fortran_output" fpm run -C fpm_first

cp "$root/examples/fortran/four_jobs.f" fpm_legacy/app
commit=$(git -C "$root" rev-parse HEAD)
cat >fpm_legacy/fpm.toml <<END
name = "jobs"
fortran = { source-form = "fixed", implicit-typing = true, implicit-external = true }
executable = [{ name = "jobs", main = "four_jobs.f" }]
dependencies.emuq = { git = "file://$root", rev = "$commit" }
END
prints 'Filtered mean' fpm run -C fpm_legacy
