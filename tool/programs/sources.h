// Which source files a compiled file was made of, whatever build tool made it.
#pragma once

#include <optional>

#include "tool/programs/benchmark_program.h"
#include "tool/programs/snapshot.h"

namespace spikebench {

// The C, C++ and CUDA files below a folder, outside its build folders.
FileSet SourcesBelow(const Path& root);

struct UsedSources {
  FileSet surely{};
  FileSet perhaps{};  // One of several namesakes, or any file if the compiled one names none.
};

// Those that a program, a library or an object names, and those that they include.
UsedSources SourcesOf(const Path& compiled, const Path& root, const FileSet& sources);

// Empty if CMake did not build it.
Path CMakeFolderOf(const Path& program);

// The folder of the project that CMake builds there.
Path CMakeSourceOf(const Path& cmake_folder);

struct LateEdit {
  Path source;
  bool is_sure = false;  // That the program is made of it.
};

// A source that was edited after the program, or one of its own libraries, was built.
std::optional<LateEdit> FindLateEdit(const BenchmarkProgram& program);

}  // namespace spikebench
