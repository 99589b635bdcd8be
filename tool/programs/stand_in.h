// A program that runs with other versions of its files, and finds all else where it expects it.
#pragma once

#include <map>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

// The program's file, which comes first, and its own libraries. None if it is on PATH.
std::vector<Path> OwnFilesOf(const BenchmarkProgram& program);

// `files` are those of OwnFilesOf(). The stand-in lives in a temporary folder, among links to the
// original's neighbours. Throws UserError if it would still load one of the replaced files.
BenchmarkProgram StandInFor(BenchmarkProgram program, const std::vector<Path>& files,
                            std::map<Path, std::string> replacements);

}  // namespace spikebench
