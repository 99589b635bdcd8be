#include "tool/suite/cluster_config.h"

#include <algorithm>
#include <cmath>

#include "catalogue/catalogue.h"
#include "kernels/workloads/recognition/glyphs.h"
#include "support/pattern.h"
#include "support/text.h"
#include "tool/results/read/json_field.h"

namespace spikebench {
namespace {

constexpr size_t kMostRanks = 1'000'000;
// MPI counts in 32 bits, and an exchange holds 16 steps' spikes.
constexpr size_t kLargestSize = 4'000'000'000;

constexpr std::array kKeysOfOneWorkload = {
    std::pair("glyphs", "network"), std::pair("currents", "monte_carlo"),
    std::pair("noise", "monte_carlo"), std::pair("seed", "monte_carlo"),
    std::pair("set", "circuit")};

// mpirun hands a host's name to ssh, which would take one that starts with a hyphen for an option.
std::string HostIn(const Field& field) {
  static const Pattern name("^[A-Za-z0-9_][A-Za-z0-9_.-]*$");
  std::string host = field.Text();
  if (!name.Finds(host)) {
    field.Refuse("'" + Printable(host) +
                 "' is no host name: use letters, digits, dots and hyphens");
  }
  return host;
}

class ConfigReader {
 public:
  explicit ConfigReader(const Field& root) : root_(root) {}

  std::vector<RankGroup> Groups(bool ranks_are_listed) {
    for (const Field& host : root_.Items("hosts")) hosts_.push_back(HostIn(host));
    if (ranks_are_listed) {
      for (const Field& entry : root_.Items("ranks")) {
        if (!entry.IsText())
          entry.RequireObjectOf({"kernel", "threads", "device", "host", "count"});
        const auto count = Own(entry, "count");
        AddRanks(entry, count ? count->Count(1, kMostRanks) : 1);
      }
      if (groups_.empty()) root_.At("ranks").Refuse("must name at least one rank");
    } else {
      const auto count = root_.Find("ranks");
      AddRanks(root_, count ? count->Count(1, kMostRanks) : std::max<size_t>(hosts_.size(), 1));
    }
    for (RankGroup& group : groups_) ReadWorkload(group.job);
    return groups_;
  }

 private:
  static std::optional<Field> Own(const Field& entry, const char* key) {
    return entry.IsText() ? std::nullopt : entry.Find(key);
  }

  std::optional<Field> Inherited(const Field& entry, const char* key) const {
    const std::optional<Field> own = Own(entry, key);
    return own ? own : root_.Find(key);
  }

  // The kernel need not run on this machine, because the rank's host may have other devices.
  std::string KernelIn(const Field& field) {
    is_circuit_ = NamesACircuit(catalogue_, field.Text());
    const KernelId kernel = field.Parsed([&](const std::string& name) {
      return is_circuit_ ? FindCircuitKernel(catalogue_, name, false).id
                         : FindAnyKernel(catalogue_, name).id;
    });
    if (!model_.empty() && model_ != kernel.model)
      field.Refuse("all ranks must run one model, and an earlier one runs " + model_);
    model_ = kernel.model;
    return Name(kernel);
  }

  // Ranks without a host of their own are dealt to the hosts in turn.
  void AddRanks(const Field& entry, size_t count) {
    const std::optional<Field> kernel = entry.IsText() ? entry : Inherited(entry, "kernel");
    Job job{.kernel = KernelIn(kernel ? *kernel : entry.At("kernel"))};
    if (const auto threads = Inherited(entry, "threads")) job.threads = threads->Count(1, 1024);
    if (const auto device = Inherited(entry, "device")) {
      job.device = device->IsText() ? device->Text() : std::to_string(device->Count(0, 99));
    }
    if (const auto host = Own(entry, "host"); host || hosts_.empty()) {
      groups_.push_back({job, count, host ? HostIn(*host) : ""});
      return;
    }
    for (size_t i = 0; i < std::min(count, hosts_.size()); ++i) {
      groups_.push_back(
          {job, DivideRoundingUp(count - i, hosts_.size()), hosts_[(dealt_ + i) % hosts_.size()]});
    }
    dealt_ += count;
  }

  void ReadWorkload(Job& job) const {
    if (is_circuit_) job.workload = "circuit";
    if (const auto workload = root_.Find("workload")) {
      job.workload = workload->OneOf({"step", "network", "monte_carlo", "circuit"});
      if ((job.workload == "circuit") != is_circuit_)
        workload->Refuse(
            "the workload circuit and the kernels of circuits, such as coba/simd/best/f32, go only "
            "together");
    }
    job.size = root_.At("size").Count(1, kLargestSize);
    for (const auto& [key, owner] : kKeysOfOneWorkload) {
      if (!root_.Find(key) || job.workload == owner) continue;
      const bool is_seed_of_circuit = is_circuit_ && std::string_view(key) == "seed";
      root_.At(key).Refuse(
          std::string("is for the workload ") + owner +
          (is_seed_of_circuit ? R"(; a circuit takes "set", as in ["seed=5"])" : ""));
    }
    if (job.workload == "step") job.steps = StepsOr(256);
    if (job.workload == "network") ReadNetwork(job);
    if (job.workload == "monte_carlo") ReadMonteCarlo(job);
    if (job.workload == "circuit") ReadCircuit(job);
  }

  [[nodiscard]] size_t StepsOr(size_t usual, size_t most = 1'000'000'000) const {
    const auto steps = root_.Find("steps");
    return steps ? steps->Count(1, most) : usual;
  }

  void ReadCircuit(Job& job) const {
    job.size = root_.At("size").Count(1, kMostCircuitNeurons);
    job.steps = StepsOr(12'000, kMostCircuitSteps);
    const Circuit& circuit = *FindCircuitKernel(catalogue_, job.kernel, false).circuit;
    std::vector<std::string> settings;
    for (const Field& setting : root_.Items("set")) {
      setting.Parsed(
          [&](const std::string& text) { return Wiring(circuit, job.size, {text}).seed; });
      settings.push_back(setting.Text());
    }
    job.settings = Join(settings, ",");
  }

  void ReadNetwork(Job& job) const {
    if (!SideOfNetwork(job.size)) {
      root_.At("size").Refuse("a network's size is the square of a multiple of 24, such as 9216");
    }
    if (const auto steps = root_.Find("steps")) steps->Refuse("a network runs until it answers");
    job.steps = 0;
    std::vector<std::string> known;
    for (const LabelledImages& glyph : Glyphs()) known.push_back(glyph.label);
    std::vector<std::string> labels;
    for (const Field& glyph : root_.Items("glyphs")) labels.push_back(glyph.OneOf(known));
    if (!labels.empty()) job.glyphs = Join(labels, ",");
  }

  void ReadMonteCarlo(Job& job) const {
    const Model& model = FindModel(catalogue_, model_);
    const double range = model.highest_current - model.lowest_current;
    job.steps = StepsOr(static_cast<size_t>(std::round(500 / model.dt_ms)));
    job.noise = range / 10;
    if (const auto noise = root_.Find("noise")) {
      job.noise = noise->Number();
      if (job.noise < 0) noise->Refuse("must be 0 or more");
    }
    if (const auto seed = root_.Find("seed")) job.seed = seed->Count(0, size_t{1} << 53);
    for (const Field& current : root_.Items("currents")) job.currents.push_back(current.Number());
    if (!job.currents.empty()) return;
    for (int i = 0; i <= 5; ++i) job.currents.push_back(model.lowest_current + range * i / 5);
  }

  const Field& root_;
  Catalogue catalogue_ = LoadCatalogue(Devices::kListOnly);
  std::string model_;
  bool is_circuit_ = false;
  std::vector<std::string> hosts_;
  size_t dealt_ = 0;
  std::vector<RankGroup> groups_;
};

}  // namespace

ClusterConfig ReadClusterConfig(const Path& file) {
  const Json document = ParseSettings(ReadFile(file), Shown(file));
  const Field root(document, Shown(file));
  root.RequireObjectOf({"schema", "hosts", "ranks", "kernel", "threads", "device", "workload",
                        "size", "steps", "glyphs", "currents", "noise", "seed", "set", "program"});
  root.RequireSchema(1);
  ClusterConfig config{ConfigReader(root).Groups(document.value("ranks", Json()).is_array())};
  if (const auto program = root.Find("program")) {
    config.program = program->Text();
    if (config.program.starts_with('-') || config.program == ":")
      program->Refuse("must be a program's path");
  }
  return config;
}

}  // namespace spikebench
