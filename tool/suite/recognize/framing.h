// Finds a figure in its image, and brings it to the size and place at which the network learnt it.
#pragma once

#include "tool/suite/recognize/picture.h"

namespace spikebench {

// For training: the figure in the middle, at the size of the built-in glyphs. Nothing if it is
// about like that already.
std::optional<Pixels> Centred(const Picture& picture);

// For recognition: the whole image, unless its figure is much more like some framed label once it
// has been moved into that label's place.
Pixels FrameFor(const Picture& picture, const Weights& weights);

}  // namespace spikebench
