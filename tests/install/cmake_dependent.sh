#!/bin/bash
# Runs the main job from a new CMake project that fetches the last commit by its git URL.
# shellcheck source=tests/install/outside.sh
. tests/install/outside.sh

mkdir project
cp "$root"/examples/c/* project
from_manual fortran docs/fortran.md >project/first.f90
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(dependent C Fortran)
include(FetchContent)
FetchContent_Declare(emuq
  GIT_REPOSITORY "file://$root"
  GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(emuq)
add_executable(static demo.c)
target_link_libraries(static emuq::emuq)
add_executable(shared demo.c)
target_link_libraries(shared emuq::shared m)
add_executable(first first.f90)
target_link_libraries(first emuq::fortran)
END
# This tests how the build is joined up. The other suites test the fully optimised library.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off
cmake_build project -DCMAKE_C_FLAGS=-O2

for kind in static shared; do
    links $kind project/build/$kind
    prints Nile project/build/$kind
done
prints 'inputs are not ruled out' project/build/first

if git -C project/build/_deps/emuq-src status --short --ignored | grep .; then
    echo "the build wrote those into the source tree" && exit 1
fi
