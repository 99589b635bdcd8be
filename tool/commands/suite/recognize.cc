#include <fmt/format.h>

#include "catalogue/catalogue.h"
#include "kernels/workloads/recognition/glyphs.h"
#include "kernels/workloads/recognition/recognition_workloads.h"
#include "support/error.h"
#include "support/host.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/results/json.h"
#include "tool/suite/recognize/framing.h"
#include "tool/suite/recognize/image_file.h"
#include "tool/suite/recognize/weights_file.h"
#include "tool/suite/selection_options.h"
#include "tool/suite/tune/tuning_file.h"

namespace spikebench {
namespace {

struct RecognizeOptions {
  std::vector<std::string> images;
  std::string weights;
  std::string kernel;
  std::string tuning;
  int side = 96;
  int threads = 0;
  bool raster = false;
  std::string format = "text";
};

struct Recognizer {
  const KernelRecord* kernel;
  Weights weights;
};

Recognizer Choose(const Catalogue& catalogue, const RecognizeOptions& options) {
  const KernelRecord* named =
      options.kernel.empty() ? nullptr : &FindKernel(catalogue, options.kernel);
  if (options.weights.empty()) {
    if (named == nullptr) named = &DefaultKernel(catalogue, *catalogue.kernels.front().model);
    return {named, Train(*named->model, Glyphs())};
  }
  Weights weights = ReadWeights(options.weights);
  if (named == nullptr) named = &DefaultKernel(catalogue, FindModel(catalogue, weights.model));
  if (named->model->name != weights.model) {
    throw UserError(fmt::format(
        "the weights {} were made for the model {}, and the kernel is of {}. Leave --kernel out, "
        "or train with --model {}",
        Shown(options.weights), Printable(weights.model), named->model->name, named->model->name));
  }
  return {named, std::move(weights)};
}

size_t CheckedSide(const Recognizer& recognizer, int wanted) {
  const auto side = static_cast<size_t>(wanted);
  if (wanted < 0 || !SideOfNetwork(side * side)) {
    throw UserError(fmt::format("--side is a multiple of {}, from {} to {}, not {}", kImageSide,
                                kImageSide, kLargestSide, wanted));
  }
  const KernelRecord& kernel = *recognizer.kernel;
  const std::string reason = WhyTooLarge(
      kernel, side * side, NetworkBytes(kernel, side * side, recognizer.weights.labels.size()),
      AvailableMemoryBytes());
  if (!reason.empty()) throw UserError(fmt::format("--side {} is too large: {}", side, reason));
  return side;
}

Settings SettingsOf(const Catalogue& catalogue, const RecognizeOptions& options,
                    const KernelRecord& kernel, size_t neurons) {
  Settings settings = LoadTuning(options.tuning, catalogue).For(kernel.id, neurons);
  if (!options.tuning.empty() && settings.empty()) {
    PrintMessage(fmt::format("{} changes nothing for {} at {}.", Shown(options.tuning), kernel.name,
                             CountOf(neurons, "neuron")));
  }
  if (options.threads > 0) settings.erase("threads");
  return settings;
}

// Draws the image as the network saw it, beside the spikes of each of its rows over the steps. The
// level-2 neurons that fired come below.
std::string DrawRaster(const Pixels& pixels, const Raster& raster,
                       const std::vector<std::string>& labels) {
  constexpr size_t kMostColumns = 56;
  const size_t steps_per_column = DivideRoundingUp(raster.size(), kMostColumns);
  const size_t columns = DivideRoundingUp(raster.size(), steps_per_column);
  std::string text = fmt::format("  {:{}}  level 1, by image row\n", "input", kImageSide);
  for (size_t y = 0; y < kImageSide; ++y) {
    std::string image;
    for (size_t x = 0; x < kImageSide; ++x) image += pixels[y * kImageSide + x] ? '#' : '.';
    std::string marks(columns, '.');
    size_t spikes = 0;
    for (size_t step = 0; step < raster.size(); ++step) {
      spikes += raster[step].in_image_row[y];
      if (raster[step].in_image_row[y] > 0) marks[step / steps_per_column] = '|';
    }
    text += fmt::format("  {}  {} {}\n", image, marks, CountOf(spikes, "spike"));
  }
  for (size_t step = 0; step < raster.size(); ++step) {
    for (const size_t label : raster[step].level2) {
      std::string marks(columns, '.');
      marks[step / steps_per_column] = '|';
      text +=
          fmt::format("  {:>{}}  {} {}\n", "level 2", kImageSide, marks, Printable(labels[label]));
    }
  }
  return text + fmt::format("  {:>{}}  0{:>{}}\n\n", "step", kImageSide, raster.size() - 1,
                            std::max<size_t>(columns - 1, 4));
}

Json SpikesOf(const Raster& raster, const Weights& weights) {
  Json steps = Json::array();
  for (size_t step = 0; step < raster.size(); ++step) {
    const RasterColumn& column = raster[step];
    if (column.level2.empty() && column.in_image_row == RasterColumn().in_image_row) continue;
    Json labels = Json::array();
    for (const size_t label : column.level2) labels.push_back(weights.labels[label]);
    steps.push_back({{"step", step}, {"level1_by_row", column.in_image_row}, {"level2", labels}});
  }
  return steps;
}

// Adds the answer to `entry`, and returns it as text.
std::string Answer(Network& network, const Weights& weights, const Pixels& pixels, bool with_raster,
                   Json& entry) {
  Raster raster;
  const Recognition result = network.Recognize(pixels, with_raster ? &raster : nullptr);
  std::string text = "no answer\n";
  if (result.label) {
    entry["label"] = weights.labels[*result.label];
    entry["step"] = result.steps - 1;
    text =
        fmt::format("{}, at step {}\n", Printable(weights.labels[*result.label]), result.steps - 1);
  }
  if (!with_raster) return text;
  entry["raster"] = SpikesOf(raster, weights);
  return text + DrawRaster(pixels, raster, weights.labels);
}

int Recognize(const RecognizeOptions& options) {
  const Catalogue catalogue = LoadCatalogue(DevicesFor(options.kernel));
  const Recognizer recognizer = Choose(catalogue, options);
  const Weights& weights = recognizer.weights;
  const size_t side = CheckedSide(recognizer, options.side);
  const Settings settings = SettingsOf(catalogue, options, *recognizer.kernel, side * side);
  Network network(PlanNetwork(catalogue.kernels, catalogue.deliveries, *recognizer.kernel), weights,
                  side, Applied({.threads = options.threads}, settings, *recognizer.kernel));
  Json results = Json::array();
  bool all_read = true;
  for (const std::string& image : options.images) {
    results.push_back({{"image", image}, {"label", nullptr}, {"step", nullptr}});
    Pixels pixels;
    try {
      pixels = FrameFor(FindFigure(ReadImage(image)), weights);
    } catch (const UserError& error) {
      PrintMessage(fmt::format("spikebench: {}", error.what()));
      results.back()["error"] = error.what();
      all_read = false;
      continue;
    }
    if (pixels.none()) Warn(image + " is blank, or its tones span less than a tenth of the range.");
    const std::string text = Answer(network, weights, pixels, options.raster, results.back());
    if (options.format == "text") PrintResult(Printable(image) + ": " + text);
  }
  if (options.format == "json") {
    PrintResult(Document({{"schema", 1},
                          {"kernel", recognizer.kernel->name},
                          {"side", options.side},
                          {"tuning", Spell(settings)},
                          {"results", results}}));
  }
  return all_read ? 0 : 2;
}

}  // namespace

void AddRecognize(Command& program) {
  Command command = program.Subcommand(
      "recognize", "Name images with the two-level spiking network",
      {"spikebench glyphs glyphs && spikebench recognize glyphs/A.png --raster",
       "spikebench recognize scans/*.jpg --weights digits.json",
       "spikebench recognize glyphs/7.png --kernel hodgkin_huxley/openmp/best/f32 --side 2400"});
  RecognizeOptions& options = command.Runs(Recognize);
  command.Add("IMAGE", options.images, "PNG, JPEG, BMP or PGM files").Required();
  command.Add("--weights FILE", options.weights, "From `train` (default: the built-in glyphs)");
  command.Add("--kernel KERNEL", options.kernel,
              "Level 1 (default: openmp/best/f32 of the weights' model, or of izhikevich)");
  command.Add("--side PIXELS", options.side, "Level 1 is this wide and high: a multiple of 24");
  command.Add("--threads N", options.threads, "For an openmp kernel (default: all cores)")
      .Within(1, 1024);
  command.Add("--tuning FILE", options.tuning, "Settings from `spikebench tune`");
  command.Flag("--raster", options.raster, "Draw the spikes");
  AddDeviceOption(command, options.kernel);
  command.WarnOfNoEffect({"--threads"}, "without an openmp kernel", [&] {
    return !options.kernel.empty() && !HasPart(options.kernel, "openmp");
  });
  command.AddFormat(options.format);
}

}  // namespace spikebench
