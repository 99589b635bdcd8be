// Each function adds one command to the program, and is defined in the file of that name.
#pragma once

#include <memory>

#include "support/command_line.h"

namespace spikebench {

class SuiteSelector;

// Gives a command the suite's options. It is null in a build without the suite.
using SuiteAdder = std::shared_ptr<SuiteSelector> (*)(Command& command, bool is_for_check);

// For any Google Benchmark program.
void AddCheck(Command& program, SuiteAdder suite);
void AddRun(Command& program, SuiteAdder suite);
void AddBaseline(Command& program, SuiteAdder suite);
void AddProfileOfPrograms(Command& program);  // Only for a build without the suite.
void AddCompare(Command& program);
void AddGate(Command& program);
void AddHistory(Command& program);
void AddBisect(Command& program);
void AddRoofline(Command& program);
void AddPortability(Command& program);
void AddReport(Command& program);
void AddCompletion(Command& program, const NameLister& names);

// For this suite. The first adds all the others.
void AddSuiteCommands(Command& program);
void AddList(Command& program);
void AddProfile(Command& program);
void AddPredict(Command& program);
void AddTune(Command& program);
void AddCluster(Command& program);
void AddSource(Command& program);
void AddDoctor(Command& program);
void AddSimulate(Command& program);
void AddRecognize(Command& program);
void AddTrain(Command& program);
void AddGlyphs(Command& program);

// A SuiteAdder.
std::shared_ptr<SuiteSelector> AddSuiteOptions(Command& command, bool is_for_check);

// A NameLister for KERNEL, OPENCL_KERNEL, MODEL, BACKEND and MACHINE.
std::vector<std::string> NamesInCatalogue(std::string_view placeholder);

}  // namespace spikebench
