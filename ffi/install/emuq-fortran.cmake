# Defines emuq::fortran from an include folder and sources, if Fortran is enabled. It is built in
# the user's project, because a compiled module suits only one compiler.
function(emuq_add_fortran include_folder)
  if(TARGET emuq::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED)
    return()
  endif()
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/emuq-modules")
  add_library(emuq_fortran STATIC EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(emuq_fortran PROPERTIES
    Fortran_FORMAT FREE
    Fortran_MODULE_DIRECTORY "${modules}"
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(emuq_fortran INTERFACE "${modules}" "${include_folder}")
  target_link_libraries(emuq_fortran PUBLIC emuq::emuq)
  add_library(emuq::fortran ALIAS emuq_fortran)
endfunction()
