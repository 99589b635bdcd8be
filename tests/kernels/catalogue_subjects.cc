#include "catalogue/catalogue.h"
#include "tests/kernels/subjects.h"

namespace spikebench {

const std::vector<KernelRecord>& KernelsUnderTest() {
  static const Catalogue catalogue = LoadCatalogue();
  return catalogue.kernels;
}

}  // namespace spikebench
