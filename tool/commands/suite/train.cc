#include <fmt/format.h>

#include "catalogue/catalogue.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/results/json.h"
#include "tool/suite/recognize/training_folder.h"
#include "tool/suite/recognize/weights_file.h"

namespace spikebench {
namespace {

struct TrainOptions {
  std::string folder;
  std::string model;
  std::string out;
  std::string format = "text";
};

int TrainOnFolder(const TrainOptions& options) {
  const Catalogue catalogue = LoadCatalogue(Devices::kLeaveOut);
  const Model& model = FindModel(catalogue, options.model);
  std::error_code missing;
  if (std::filesystem::is_regular_file(options.out, missing)) {
    const std::vector<Path> images = FilesBelow(options.folder, ImageExtensions());
    RequireNotAnInput(options.out, {images.begin(), images.end()});
  }
  RequireWritable(options.out);
  const TrainingSet set = ReadTrainingFolder(options.folder);
  const Weights weights = Train(model, set.examples);
  for (const std::string& warning : set.warnings) Warn(warning);
  WriteWeights(options.out, weights);

  size_t images = 0;
  for (const LabelledImages& example : set.examples) images += example.images.size();
  PrintResult(options.format == "json"
                  ? Document({{"schema", 1},
                              {"file", options.out},
                              {"model", model.name},
                              {"images", images},
                              {"labels", weights.labels}})
                  : fmt::format("Learnt {} from {} for {}: {}\n",
                                CountOf(weights.labels.size(), "label"), CountOf(images, "image"),
                                model.name, Printable(options.out)));
  return 0;
}

}  // namespace

void AddTrain(Command& program) {
  Command command =
      program.Subcommand("train", "Learn the network's weights from labelled images",
                         {"spikebench train digits --model hodgkin_huxley --out digits.json"});
  TrainOptions& options = command.Runs(TrainOnFolder);
  command.Add("DIR", options.folder, "An image for each label, or a subfolder for each").Required();
  command.Add("--model MODEL", options.model, "The neuron model that will use them").Required();
  command.Add("--out FILE", options.out, "Where the weights go").Required();
  command.AddFormat(options.format);
}

}  // namespace spikebench
