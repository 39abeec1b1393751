# The window as WebAssembly. `./dev web` configures this with Emscripten, as a project of its own: none of the
# system's libraries can be linked, so they are compiled from Debian's sources, in SOURCES.
cmake_minimum_required(VERSION 3.22)
project(gmpsim_web LANGUAGES C CXX)

set(SOURCES "" CACHE PATH "The folder of the libraries' sources")
option(GMPSIM_WERROR "Treat warnings as errors" OFF)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-DNDEBUG $<$<COMPILE_LANGUAGE:CXX>:-fwasm-exceptions>)

# The libraries that are only headers. The rest of /usr/include is not for this target, and must stay unseen.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(name boost fmt gif_lib.h nlohmann protozero stb xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()

set(imgui ${SOURCES}/imgui)
file(GLOB zstd ${SOURCES}/libzstd/lib/common/*.c ${SOURCES}/libzstd/lib/*compress/*.c)
set(zlib adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
list(TRANSFORM zlib PREPEND ${SOURCES}/zlib/)
set(giflib egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
list(TRANSFORM giflib PREPEND ${SOURCES}/giflib/)
file(CONFIGURE OUTPUT stb.c CONTENT "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")
add_library(libraries STATIC ${zstd} ${zlib} ${giflib} ${PROJECT_BINARY_DIR}/stb.c
            ${SOURCES}/simdjson/singleheader/simdjson.cpp
            ${imgui}/imgui.cpp ${imgui}/imgui_draw.cpp ${imgui}/imgui_tables.cpp ${imgui}/imgui_widgets.cpp
            ${imgui}/misc/cpp/imgui_stdlib.cpp ${imgui}/backends/imgui_impl_opengl3.cpp)
target_include_directories(libraries SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/include/stb
                           ${imgui} ${imgui}/backends ${imgui}/misc/cpp ${SOURCES}/libzstd/lib ${SOURCES}/zlib
                           ${SOURCES}/simdjson/singleheader)
target_compile_options(libraries PRIVATE -Os -w)
# With inlining, zstd would be a tenth of the download.
target_compile_definitions(libraries PRIVATE ZSTD_NO_INLINE ZSTD_DISABLE_ASM
                           PUBLIC FMT_HEADER_ONLY IMGUI_DISABLE_METRICS_WINDOW SIMDJSON_NO_PORTABILITY_WARNING)

# The desktop's side of the platform seam. platform/ has the browser's.
set(desktop core/base/cpus.cpp core/base/huge_pages.cpp core/base/thread.cpp sim/fiber.cpp
            ui/model/platform.cpp ui/window/faces.cpp ui/window/raster.cpp ui/window/software_frame.cpp
            ui/window/window.cpp)
list(TRANSFORM desktop PREPEND ${root}/)

add_executable(gmpsim)
# Sources are compiled together only if the desktop's build does the same, so their private names cannot clash.
foreach(layer ui/model ui/view analysis study report core workload sim ui/panels ui/window web/platform)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/${layer}/*.cpp)
  list(REMOVE_ITEM sources ${desktop})
  cmake_path(GET layer FILENAME name)
  add_library(${name} OBJECT ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
  target_include_directories(${name} PRIVATE ${root})
  target_link_libraries(${name} PRIVATE libraries)
  target_compile_definitions(${name} PRIVATE XXH_INLINE_ALL)
  # A size has 32 bits here, so each narrowing to one must be written out, where its bound can be seen.
  target_compile_options(${name} PRIVATE -ffp-contract=off -Wall -Wextra -Wshorten-64-to-32
                         -Wno-missing-field-initializers $<$<BOOL:${GMPSIM_WERROR}>:-Werror>)
  # Only what every event goes through is made fast. The rest is made small.
  if(name MATCHES "^(core|workload|sim|analysis)$")
    target_compile_options(${name} PRIVATE -O2)
  else()
    target_compile_options(${name} PRIVATE -Os)
  endif()
  target_link_libraries(gmpsim PRIVATE ${name})
endforeach()
# The page lays its files out as an installed tree, so this is never looked at.
target_compile_definitions(model PRIVATE GMPSIM_SCENARIO_SOURCE="")

# The link refuses an import that it does not know. The page supplies these, and Emscripten's own stay unused.
set(imports tell ask takeAnswer usesJspi switchTo drop start_unwind stop_unwind start_rewind stop_rewind)
file(CONFIGURE OUTPUT imports.js @ONLY
     CONTENT "for (const name of '@imports@'.split(';')) addToLibrary({[name]: () => {}});")

# The system libraries are named, since Emscripten comes with some that it would take minutes to build again.
# It builds the others once, into its own cache.
set(system dlmalloc c++-legacyexcept c++abi-legacyexcept unwind-legacyexcept)
list(TRANSFORM system PREPEND lib OUTPUT_VARIABLE names)
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/embuilder build ${names} COMMAND_ERROR_IS_FATAL ANY)
list(TRANSFORM system PREPEND -l)
# At -O1 the link does without the optimizer of its Binaryen, which is too old for its own compiler.
set_target_properties(gmpsim PROPERTIES SUFFIX .mjs)
target_link_libraries(gmpsim PRIVATE libraries -nodefaultlibs -lGL-getprocaddr -lhtml5 -lstubs -lnoexit -lc-debug
                      -lcompiler_rt ${system})
target_link_options(gmpsim PRIVATE -O1 --profiling-funcs -fwasm-exceptions --no-entry -Wno-version-check
                    --js-library=${PROJECT_BINARY_DIR}/imports.js
                    -sASSERTIONS=0 -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sSTACK_SIZE=1MB
                    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sFORCE_FILESYSTEM -sEXPORTED_RUNTIME_METHODS=FS)

# The two programs of the site; platform/call_stack.hpp says why. Asyncify doubles the size of each function
# that it rewrites, so those that only the window runs are left out: its stack is never saved.
# Only a recent Binaryen can rewrite a function that has a try block, so it is the one from npm.
set(windows_own "*Im*Gui*,ImDraw*,ImFont*,stb*,*Canvas*,*FrameContext*,*ui::App::*,*ui::Column*,*ui::Painter*,*fmt::v*,ZSTD*")
add_custom_command(OUTPUT gmpsim-jspi.wasm DEPENDS gmpsim VERBATIM
                   COMMAND ${EMSCRIPTEN_ROOT_PATH}/emstrip gmpsim.wasm -o gmpsim-jspi.wasm)
add_custom_command(OUTPUT gmpsim-asyncify.wasm DEPENDS gmpsim VERBATIM
                   COMMAND ${PROJECT_SOURCE_DIR}/node_modules/.bin/wasm-opt gmpsim.wasm
                           --asyncify --pass-arg=asyncify-ignore-imports
                           --pass-arg=asyncify-removelist@${windows_own} -O1 -o gmpsim-asyncify.wasm)
add_custom_target(programs ALL DEPENDS gmpsim-jspi.wasm gmpsim-asyncify.wasm)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/LICENSE ${PROJECT_BINARY_DIR}/emscripten-license.txt)
