// Which machine and build a set of results came from.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tool/results/results.h"

namespace spikebench {

// The processor, its instruction sets and its cores, which together tell machines apart. It is
// empty if the context does not say, as with other programs' results.
std::string DescribeMachine(const Context& context);

// Names the folder of a machine's baselines, for any program's results.
std::string FolderName(const Context& context);

// The same with the machine's devices, which names a series in the history.
std::string MachineName(const Context& context);

// With "~" for each home folder.
std::string WithoutHome(std::string text);

// Without what names the user's host and folders, which has no place in a file that is committed.

Results WithoutPrivateNames(Results results);

// Each back end's device model, from the context's `device_BACKEND` keys.
std::map<std::string, std::string> DevicesOf(const Context& context);

// Whether the program that wrote this context says that it is a spikebench-suite.
bool DeclaresSuite(const Context& context);

// The key under which a context names the program that `--program` chose.
inline constexpr const char* kProgramKey = "spikebench_program";

// Gives each row its library's version, and the rows of this suite their identities and devices.
void Identify(Results& results);

// A line for the machines and a line for the builds, where they differ.
std::vector<std::string> DescribeDifferences(const Context& base, const Context& now);

// Why times from the two cannot be compared at all; empty if they can.
std::string WorkloadMismatch(const Context& base, const Context& now);

// The same, for runs with different settings from `spikebench tune`.
std::string TuningMismatch(const Context& base, const Context& now);

}  // namespace spikebench
