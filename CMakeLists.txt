cmake_minimum_required(VERSION 3.25)
project(spikebench VERSION 0.1.0 LANGUAGES CXX)

option(SPIKEBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPIKEBENCH_SUITE "Build the neuron benchmarks; OFF leaves compare, gate, history and bisect" ON)
option(SPIKEBENCH_CUDA "Build the cuda back end, if there is a toolkit" ON)
option(SPIKEBENCH_WERROR "Treat warnings as errors" OFF)
set(SPIKEBENCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(support)
add_subdirectory(analysis)

if(SPIKEBENCH_SUITE)
  include(cmake/Cuda.cmake)
  include(cmake/Models.cmake)
  spikebench_add_model(Izhikevich kernels/models/izhikevich.inc)
  spikebench_add_model(Wilson kernels/models/wilson.inc)
  spikebench_add_model(MorrisLecar kernels/models/morris_lecar.inc)
  spikebench_add_model(HodgkinHuxley kernels/models/hodgkin_huxley.inc)

  add_subdirectory(kernels)
  add_subdirectory(simd)
  add_subdirectory(parallel)
  if(SPIKEBENCH_HAVE_CUDA)
    add_subdirectory(cuda)
  endif()
  add_subdirectory(catalogue)
  add_subdirectory(bench)
endif()

add_subdirectory(cli)

if(SPIKEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
