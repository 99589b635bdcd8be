# Finds the CUDA toolkit, or says why the back end is left out.

# These need no nvcc, and the tests compile them against a shim too.
set(SPIKEBENCH_CUDA_HOST_SOURCES device.cc device_kernel.cc monitor.cc resources.cc)
list(TRANSFORM SPIKEBENCH_CUDA_HOST_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/cuda/)

set(SPIKEBENCH_HAVE_CUDA OFF)
if(NOT SPIKEBENCH_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(NOT CUDAToolkit_FOUND)
  message(STATUS "No working CUDA toolkit, 12 or later, on PATH: the cuda back end is left out")
  return()
endif()

# Machine code for the H100, and PTX that the driver compiles for any other card from Turing on.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "GPUs to compile for")
endif()
enable_language(CUDA)
set(SPIKEBENCH_HAVE_CUDA ON)

# CMake 3.25 does not know this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)

string(REGEX MATCHALL "[0-9]+" capabilities "${CMAKE_CUDA_ARCHITECTURES}")
list(SORT capabilities COMPARE NATURAL)
list(APPEND capabilities 0)  # "native" names none.
list(GET capabilities 0 SPIKEBENCH_OLDEST_GPU)

# Uncompressed, the PTX can be read from the program itself.
set(SPIKEBENCH_NVCC_OPTIONS --expt-relaxed-constexpr -ftz=true -Xfatbin=-compress=false
    -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
if(SPIKEBENCH_WERROR)
  list(APPEND SPIKEBENCH_NVCC_OPTIONS -Werror=all-warnings)
endif()
