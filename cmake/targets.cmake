# The settings that every target of the project shares.

# gmpsim_configure(TARGET)
function(gmpsim_configure target)
  add_dependencies(${target} gmpsim_layers)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds differently, and would make digests depend on the compiler.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra
                         $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
                         -Wno-missing-field-initializers $<$<BOOL:${GMPSIM_WERROR}>:-Werror>)
  # A switch with no default is how the build finds each place that a new enumerator must reach.
  target_compile_options(${target} PRIVATE -Werror=switch)
  # In a unity build, g++ takes the file-local types in a coroutine's frame for a leak from a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # g++ 12 wrongly sees an overlap in "text" + std::string (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  if(GMPSIM_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${GMPSIM_SANITIZE} -fno-sanitize-recover=all
                           -fno-omit-frame-pointer -g1)
    # That check needs a free file descriptor, and some tests use them all up.
    target_compile_options(${target} PRIVATE -fno-sanitize=vptr)
    # clang 14 cannot compile a coroutine under that check.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=${GMPSIM_SANITIZE})
  endif()
endfunction()

# gmpsim_library(TARGET PATTERN...): a static library of the sources that match.
function(gmpsim_library target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${target} STATIC ${sources})
  gmpsim_configure(${target})
endfunction()

# gmpsim_list_programs(FOLDER RESULT): appends the programs that the folder and those below it define.
function(gmpsim_list_programs folder result)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  foreach(below ${folders})
    gmpsim_list_programs(${below} ${result})
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()
