# The settings that every target of the project shares.

# gmpsim_configure(TARGET)
function(gmpsim_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds differently, and would make digests depend on the compiler.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${GMPSIM_WERROR}>:-Werror>)
endfunction()

# gmpsim_library(TARGET PATTERN...): a static library of the sources that match.
function(gmpsim_library target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${target} STATIC ${sources})
  gmpsim_configure(${target})
endfunction()
