# Refuses an #include that runs upwards. Each build runs it, since the linker alone would miss a header that has
# only types and inline functions.
#   usage: cmake -D ROOT=SOURCE_FOLDER -P check_layers.cmake
cmake_minimum_required(VERSION 3.22)

set(layers core workload sim real analysis study report cli ui)

# What each may include, beside itself.
set(formats core/base core/config core/json core/trace)
set(core_uses "")
set(workload_uses core)
set(sim_uses core workload)
set(real_uses core workload)
set(analysis_uses ${formats})
set(study_uses core workload sim analysis)
set(report_uses ${formats} workload sim analysis study)
set(cli_uses core workload sim real analysis study report)
set(ui_uses core workload sim analysis study report)

# These layers give results as structures, and report/ words them. So they have no use for the means of
# formatting, except to say why an input is refused. Such an include ends with the comment "// for errors".
set(wordless_layers sim analysis study)
set(formatting "^(fmt/|core/base/text\\.hpp|sstream$|iostream$|format$)")
set(readers_of_input "^analysis/gotrace/|^study/derive/")

set(faults "")
foreach(layer ${layers})
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${layer}/*.cpp ${ROOT}/${layer}/*.hpp)
  list(JOIN layers "|" any_layer)
  string(JOIN "|" allowed ${layer} ${${layer}_uses})
  foreach(file ${files})
    file(STRINGS ${ROOT}/${file} includes REGEX "^[ \t]*#[ \t]*include")
    foreach(line ${includes})
      string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" included "${line}")
      if(included MATCHES "\\.\\./" OR (included MATCHES "^(${any_layer}|tests)/" AND NOT included MATCHES "^(${allowed})/"))
        string(REPLACE "|" "/, " list "${allowed}/")
        string(APPEND faults "  ${file} includes ${included}, but may use only ${list}\n")
      elseif(layer IN_LIST wordless_layers AND included MATCHES "${formatting}" 
             AND NOT line MATCHES "// for errors$" AND NOT file MATCHES "${readers_of_input}")
        string(APPEND faults "  ${file} includes ${included}, but only report/ may word a result\n")
      endif()
    endforeach()
  endforeach()
endforeach()

if(faults)
  message(FATAL_ERROR "These includes break the layers of docs/architecture.md:\n${faults}")
endif()
