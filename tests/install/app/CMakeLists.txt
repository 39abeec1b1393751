# A user's project: it finds an installed gmpsim, or fetches it from GMPSIM_URL.
cmake_minimum_required(VERSION 3.22)
project(app CXX)

if(GMPSIM_URL)
  include(FetchContent)
  FetchContent_Declare(gmpsim GIT_REPOSITORY ${GMPSIM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gmpsim)
else()
  find_package(gmpsim 0.1 REQUIRED)
endif()

add_executable(app main.cpp)
target_link_libraries(app PRIVATE gmpsim::gmpsim)
