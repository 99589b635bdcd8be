// An ordinary Google Benchmark program with a few flags of its own.
#pragma once

#include <functional>

#include "catalogue/catalogue.h"

namespace spikebench {

using CatalogueLoader = std::function<Catalogue(Devices)>;

// Returns 1 if a benchmark failed, and 2 for a wrong call.
int SuiteMain(int argc, char** argv, const CatalogueLoader& load = LoadCatalogue);

}  // namespace spikebench
