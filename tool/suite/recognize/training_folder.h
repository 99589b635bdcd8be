#pragma once

#include <string>
#include <vector>

#include "kernels/workloads/recognition/weights.h"
#include "support/files.h"
#include "support/text.h"

namespace spikebench {

// Other image formats are taken too, so that they are refused and not passed over.
inline std::vector<std::string> ImageExtensions() {
  return Split("png jpg jpeg jpe jfif bmp pgm ppm pnm pbm gif tif tiff webp heic avif svg", ' ');
}

struct TrainingSet {
  std::vector<LabelledImages> examples;  // In the order of their labels.
  std::vector<std::string> warnings;
};

// An image in the folder itself is labelled by its name, and one in a subfolder by that subfolder.
// Throws UserError that names every unreadable image, or if there are fewer than two labels.
TrainingSet ReadTrainingFolder(const Path& folder);

}  // namespace spikebench
