#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "catalogue/cases.h"
#include "kernels/model_text.h"
#include "support/error.h"
#include "support/pattern.h"
#include "tests/kernels/cpu_catalogue.h"

namespace spikebench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::set<std::string> Names(const Selection& selection) {
  std::set<std::string> names;
  for (const BenchmarkCase& benchmark : SelectCases(CpuCatalogue(), selection)) {
    EXPECT_TRUE(names.insert(benchmark.name).second) << benchmark.name;
  }
  return names;
}

TEST(Catalogue, EveryKernelDescendsFromTheSerialReference) {
  for (const KernelRecord& kernel : CpuCatalogue().kernels) {
    const KernelRecord* ancestor = &kernel;
    for (int depth = 0; depth < 20 && ancestor->parent; ++depth) {
      ancestor = KernelWith(CpuCatalogue().kernels, ancestor->parent.value_or(KernelId()));
      ASSERT_NE(ancestor, nullptr) << kernel.name;
    }
    EXPECT_EQ(ancestor->id.backend + "/" + ancestor->id.variant, "scalar/naive") << kernel.name;
    EXPECT_FALSE(kernel.change.empty()) << kernel.name;
  }
}

TEST(Catalogue, SuggestsTheNearestKernel) {
  EXPECT_THAT([] { FindKernel(CpuCatalogue(), "wilsen/simd/bset/f32"); },
              ThrowsMessage<UserError>(HasSubstr("'wilson/simd/best/f32'")));
}

TEST(Cases, NamesFollowTheGrammar) {
  const Pattern grammar(
      "^[a-z_]+/[a-z_]+/[a-z]+/[a-z0-9_]+/f(32|64)/n:[0-9]+(/isa:[a-z0-9]+)?(/t:[0-9]+)?"
      "(/block:[0-9]+)?(/ranks:[0-9]+)?(/[a-z_]+:[a-z0-9]+)?(/real_time|/manual_time)?$");
  for (const std::string& name : Names({})) {
    if (name.starts_with("ceiling/")) continue;
    EXPECT_TRUE(grammar.Finds(name)) << name;
    EXPECT_EQ(name.ends_with("/real_time"), name.find("/openmp/") != std::string::npos) << name;
  }
}

TEST(Cases, TheQuickPresetHoldsTheMainRungsInAndOutOfCache) {
  const std::set<std::string> quick = Names({.preset = "quick"});
  for (const std::string model : {"izhikevich", "wilson", "morris_lecar", "hodgkin_huxley"}) {
    for (const char* rest :
         {"scalar/naive/f32/n:9216", "scalar/unroll4/f32/n:9216", "simd/vector/f32/n:9216",
          "simd/unroll4/f32/n:9216", "simd/best/f32/n:9216", "simd/best/f32/n:5760000"}) {
      EXPECT_TRUE(quick.contains("step/" + model + "/" + rest)) << model << rest;
    }
#ifdef SPIKEBENCH_HAVE_OPENMP
    for (const char* rest : {"best/f32/n:9216", "best_fused/f32/n:9216", "best/f32/n:5760000"}) {
      EXPECT_TRUE(quick.contains("step/" + model + "/openmp/" + rest + "/real_time"));
    }
#endif
  }
}

TEST(Cases, TheFullPresetHoldsEveryKernel) {
  std::set<const KernelRecord*> kernels;
  for (const BenchmarkCase& c : SelectCases(CpuCatalogue(), {.preset = "full"}))
    kernels.insert(c.kernel);
  kernels.erase(nullptr);
  EXPECT_EQ(kernels.size(), CpuCatalogue().kernels.size());
}

TEST(Cases, APickAlsoJudgesNamesThatNoLongerExist) {
  const auto includes = [](const Selection& selection, const std::string& name) {
    return Selector(CpuCatalogue(), selection).Includes(name, ParseBenchmarkId(name));
  };
  EXPECT_TRUE(includes({.preset = "quick"}, "step/wilson/simd/retired/f32/n:9216"));
  EXPECT_FALSE(includes({.preset = "quick"}, "step/wilson/simd/retired/f64/n:9216"));
  EXPECT_FALSE(includes({.filter = "wilson"}, "step/wilson/simd/best/f32/n:1000"));
  EXPECT_TRUE(includes({.sizes = {1000}}, "step/wilson/simd/best/f32/n:1000"));
}

TEST(Cases, EveryNameReadsBackAsItsIdentity) {
  const Catalogue catalogue = LoadCatalogue(Devices::kListOnly);
  const std::vector<BenchmarkCase> cases = SelectCases(catalogue, {});
  EXPECT_GT(cases.size(), 1000);
  for (const BenchmarkCase& c : cases) {
    const BenchmarkId read = ParseBenchmarkId(c.name).value_or(BenchmarkId());
    EXPECT_EQ(std::tie(read.workload, read.kernel, read.neurons, read.machine.manner, read.axes,
                       read.timer),
              std::tie(c.id.workload, c.id.kernel, c.id.neurons, c.id.machine.manner, c.id.axes,
                       c.id.timer))
        << c.name;
  }
}

TEST(Ladder, ARungHasItsAncestorsChangesAndNoSiblings) {
  constexpr auto kLadder = std::to_array<Rung<int>>(
      {{.name = "root", .parent = "other/ladder", .apply = [](int& d) { d += 1; }},
       {.name = "left", .parent = "root", .apply = [](int& d) { d += 100; }},
       {.name = "right", .parent = "root", .apply = [](int& d) { d *= 10; }},
       {.name = "leaf", .parent = "right"}});
  EXPECT_EQ(DesignOf(kLadder, "leaf", 2), 30);
}

TEST(Work, CountsIzhikevichAsByHand) {
  // v: 3 multiplications and 5 additions. u: 2 and 2. The reset: 1 addition.
  const Work work = WorkPerUpdate(FindKernel(CpuCatalogue(), "izhikevich/simd/vector/f32"));
  EXPECT_EQ(work.flops, 13);
  // v, u and the current in; v, u and a bit out.
  EXPECT_EQ(work.bytes, 5 * 4 + 0.125);
  EXPECT_EQ(WorkPerUpdate(FindKernel(CpuCatalogue(), "izhikevich/simd/fused/f64")).bytes,
            5 * 8 / 16.0 + 0.125);
}

TEST(Work, CountsTheExponentialsThatEachMethodNeeds) {
  const Model& model = *FindKernel(CpuCatalogue(), "hodgkin_huxley/scalar/naive/f32").model;
  EXPECT_EQ(model.count(RateMethod::kExact, Precision::kFloat32).exponentials, 6);
  EXPECT_EQ(model.count(RateMethod::kExact, Precision::kFloat32).divisions, 3);
  EXPECT_EQ(model.count(RateMethod::kSharedExp, Precision::kFloat32).exponentials, 1);
  EXPECT_EQ(model.count(RateMethod::kTable, Precision::kFloat32).exponentials, 0);
  EXPECT_EQ(model.count(RateMethod::kPiecewise, Precision::kFloat32).divisions, 0);
  // A product, three additions that round it, and Horner's rule of degree 5 or 8.
  EXPECT_EQ(FlopsPerExp(Precision::kFloat32), 1 + 3 + 2 * 5);
  EXPECT_EQ(FlopsPerExp(Precision::kFloat64), 1 + 3 + 2 * 8);
}

TEST(PolynomialMath, KeepsToItsStatedErrors) {
  for (int i = -500; i <= 500; ++i) {
    const double f = i / 1000.0;
    EXPECT_NEAR(PolynomialMath::Exp2OfFraction(f) / std::exp2(f), 1, 1e-12);
    EXPECT_NEAR(
        static_cast<double>(PolynomialMath::Exp2OfFraction(static_cast<float>(f))) / std::exp2(f),
        1, 3e-7);
    EXPECT_NEAR(PolynomialMath::ExpOfSmallProduct(0.32, f) / std::exp(0.32 * f), 1, 2e-11);
  }
}

}  // namespace
}  // namespace spikebench
