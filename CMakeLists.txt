# For FetchContent and add_subdirectory. It gives the targets of the installed package: emuq::emuq,
# emuq::shared and, if Fortran is enabled, emuq::fortran. To install emuq, use `make install`.
cmake_minimum_required(VERSION 3.18)

file(STRINGS Cargo.toml version REGEX "^version = \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(emuq VERSION ${version} LANGUAGES C)

find_program(EMUQ_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(rust_archive "${PROJECT_BINARY_DIR}/cargo/release/libemuq_ffi.a")
set(sealed_object "${PROJECT_BINARY_DIR}/emuq.o")

# Cargo knows what is stale, and touches the archive only if it changed.
add_custom_target(emuq_cargo
  COMMAND "${EMUQ_CARGO}" build --locked --release --package emuq-ffi
          --target-dir "${PROJECT_BINARY_DIR}/cargo"
  BYPRODUCTS "${rust_archive}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

add_custom_command(OUTPUT "${sealed_object}"
  COMMAND "${PROJECT_SOURCE_DIR}/ffi/seal.sh" "${rust_archive}" sealed.a
  COMMAND "${CMAKE_AR}" x sealed.a emuq.o
  DEPENDS "${rust_archive}" ffi/seal.sh
  VERBATIM)
add_custom_target(emuq_sealed DEPENDS "${sealed_object}")
add_dependencies(emuq_sealed emuq_cargo)

add_library(emuq_static STATIC EXCLUDE_FROM_ALL "${sealed_object}")
add_library(emuq_shared SHARED EXCLUDE_FROM_ALL "${sealed_object}")
set_target_properties(emuq_static emuq_shared PROPERTIES OUTPUT_NAME emuq LINKER_LANGUAGE C)
set_target_properties(emuq_shared PROPERTIES
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_options(emuq_shared PRIVATE LINKER:--gc-sections)
foreach(library emuq_static emuq_shared)
  add_dependencies(${library} emuq_sealed)
  target_include_directories(${library} INTERFACE include)
  target_link_libraries(${library} PRIVATE pthread dl m)
endforeach()
add_library(emuq::emuq ALIAS emuq_static)
add_library(emuq::shared ALIAS emuq_shared)

include(ffi/install/emuq-fortran.cmake)
emuq_add_fortran(ffi/fortran/include
  ffi/fortran/src/emuq.f90
  ffi/fortran/src/emuqf_support.f90
  ffi/fortran/src/generated/emuqf_calls.f90)
