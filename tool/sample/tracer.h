// Finds out what code and data a benchmark uses, from the start of its process to the end.
#pragma once

#include "tool/programs/machine_code.h"
#include "tool/sample/round.h"

namespace spikebench {

class Tracer {
 public:
  // A round with the new side alone shows only whether that runs AVX-512.
  CodeTrace Run(const Round& round, const Row& row);

 private:
  // Of the program and its own libraries. Each throws UserError.
  const std::vector<Path>& FilesOf(const Build& build);
  const MachineCode& CodeOf(const Path& file, const Build& build);

  CodeTrace TraceNewSide(const RoundSeat& seat, const Build& build);
  CodeTrace TraceBothSides(const Round& round, const Row& row);

  std::map<const Build*, std::vector<Path>> files_;
  std::map<Path, MachineCode> code_;
  std::map<Path, std::string> unreadable_;
};

}  // namespace spikebench
