#include "tool/suite/recognize/training_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

#include "support/error.h"
#include "support/text.h"
#include "tool/suite/recognize/framing.h"
#include "tool/suite/recognize/image_file.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::vector<Path>> FilesByLabel(const Path& folder,
                                                      std::vector<std::string>& warnings) {
  std::error_code error;
  std::vector<Path> entries(fs::directory_iterator(folder, error), fs::directory_iterator());
  if (error) {
    throw UserError(fmt::format("cannot read the folder {}: {}", Shown(folder), error.message()));
  }
  std::ranges::sort(entries);
  std::map<std::string, std::vector<Path>> files;
  for (const Path& entry : entries) {
    const std::string name = entry.filename().string();
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (fs::is_directory(entry, error)) {
      const std::vector<Path> images = FilesBelow(entry, ImageExtensions());
      if (images.empty()) warnings.push_back(Shown(entry) + " holds no image, so it is no label");
      for (const Path& image : images) files[name].push_back(image);
    } else if (std::ranges::count(ImageExtensions(), Slug(entry.extension().string())) > 0) {
      files[entry.stem().string()].push_back(entry);
    } else {
      warnings.push_back(Shown(entry) + " is left out, as its name is not an image's");
    }
  }
  return files;
}

// Centred, with a length of 1.
PixelWeights MeanImage(const std::vector<Pixels>& images) {
  PixelWeights mean{};
  for (const Pixels& image : images) {
    const double share = static_cast<double>(image.count()) / kImagePixels;
    for (size_t i = 0; i < kImagePixels; ++i) mean[i] += (image[i] ? 1 : 0) - share;
  }
  const double length =
      std::sqrt(std::inner_product(mean.begin(), mean.end(), mean.begin(), 1e-12));
  for (double& value : mean) value /= length;
  return mean;
}

// Where an image's figure and background could be swapped, this chooses the reading that is more
// like the other images of its label.
std::vector<Pixels> ReadAlike(const std::vector<Picture>& pictures) {
  std::vector<Pixels> clear;
  for (const Picture& picture : pictures) {
    if (!picture.inverse) clear.push_back(picture.figure);
  }
  if (clear.empty() && !pictures.empty()) clear = {pictures.front().figure};
  const std::vector<PixelWeights> mean = {MeanImage(clear)};
  std::vector<Pixels> images;
  for (const Picture& picture : pictures) images.push_back(ChooseReading(picture, mean));
  return images;
}

// A label keeps its images as they are if only its place or size tells it from another.
void FrameLabels(std::vector<LabelledImages>& examples, std::vector<std::vector<Pixels>> centred) {
  std::vector<std::array<PixelWeights, 2>> means;
  for (size_t i = 0; i < examples.size(); ++i)
    means.push_back({MeanImage(examples[i].images), MeanImage(centred[i])});
  for (size_t i = 0; i < examples.size(); ++i) {
    examples[i].is_framed = std::ranges::none_of(means, [&](const auto& other) {
      const auto likeness = [&](size_t way) {
        return std::inner_product(other[way].begin(), other[way].end(), means[i][way].begin(), 0.0);
      };
      return likeness(1) > 0.85 && 1 - likeness(0) > 3 * (1 - likeness(1)) + 0.1;
    });
    if (examples[i].is_framed) examples[i].images = std::move(centred[i]);
  }
}

void WarnOfTwins(TrainingSet& set) {
  std::unordered_map<Pixels, const std::string*> first_label;
  for (const LabelledImages& example : set.examples) {
    if (example.images.size() > 1) continue;
    const auto [first, is_new] = first_label.emplace(example.images.front(), &example.label);
    if (is_new) continue;
    set.warnings.push_back(
        fmt::format("'{}' looks the same as '{}' at 24 x 24, and cannot be named",
                    Printable(example.label), Printable(*first->second)));
  }
}

}  // namespace

TrainingSet ReadTrainingFolder(const Path& folder) {
  TrainingSet set;
  std::vector<std::string> faults;
  std::vector<std::vector<Pixels>> centred;
  for (const auto& [label, files] : FilesByLabel(folder, set.warnings)) {
    std::vector<Picture> pictures;
    std::vector<std::optional<Pixels>> moved;
    for (const Path& file : files) {
      try {
        pictures.push_back(FindFigure(ReadImage(file)));
        moved.push_back(Centred(pictures.back()));
        pictures.back().fine = {};  // A folder may have many thousands.
      } catch (const UserError& error) {
        faults.emplace_back(error.what());
      }
    }
    set.examples.push_back({label, ReadAlike(pictures)});
    centred.push_back(set.examples.back().images);
    for (size_t i = 0; i < pictures.size(); ++i) {
      if (centred.back()[i] == pictures[i].figure)
        centred.back()[i] = moved[i].value_or(pictures[i].figure);
    }
  }
  if (!faults.empty()) throw UserError("nothing was learnt:\n  " + Join(faults, "\n  "));
  if (set.examples.size() < 2) {
    throw UserError(
        fmt::format("{} has {}, and at least 2 are needed: an image for each, or a subfolder of "
                    "images for each",
                    Shown(folder), CountOf(set.examples.size(), "label")));
  }
  FrameLabels(set.examples, std::move(centred));
  WarnOfTwins(set);
  return set;
}

}  // namespace spikebench
