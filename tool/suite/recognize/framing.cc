#include "tool/suite/recognize/framing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace spikebench {
namespace {

constexpr auto kSideInCells = static_cast<double>(kImageSide);
constexpr double kSideOfAGlyph = 20;

// The stretch that a figure takes along one axis.
struct Extent {
  double begin = std::numeric_limits<double>::infinity();
  double end = -std::numeric_limits<double>::infinity();

  [[nodiscard]] double Length() const { return end - begin; }
  [[nodiscard]] double Middle() const { return (begin + end) / 2; }
  void Include(size_t cell) {
    begin = std::min(begin, static_cast<double>(cell));
    end = std::max(end, static_cast<double>(cell + 1));
  }
};

using Box = std::array<Extent, 2>;   // Across and down.
using Zoom = std::array<double, 2>;  // The image's cells for each of the network's.

// Each is a list of cells that touch each other by their sides.
std::vector<std::vector<size_t>> BlotsOf(const InkMap& map) {
  std::vector<bool> is_left(map.ink.size());
  for (size_t i = 0; i < is_left.size(); ++i) is_left[i] = map.ink[i] > 0.45;
  std::vector<std::vector<size_t>> blots;
  for (size_t start = 0; start < is_left.size(); ++start) {
    std::vector<size_t> blot;
    const auto visit = [&](size_t cell) {
      if (cell >= is_left.size() || !is_left[cell]) return;
      is_left[cell] = false;
      blot.push_back(cell);
    };
    visit(start);
    for (size_t next = 0; next < blot.size();) {
      const size_t cell = blot[next++];
      if (cell % map.width > 0) visit(cell - 1);
      if (cell % map.width + 1 < map.width) visit(cell + 1);
      visit(cell - map.width);
      visit(cell + map.width);
    }
    if (!blot.empty()) blots.push_back(std::move(blot));
  }
  return blots;
}

// A blot that is much smaller than the largest is taken for dirt.
std::optional<Box> BoxOfFigure(const InkMap& map) {
  const std::vector<std::vector<size_t>> blots = BlotsOf(map);
  if (blots.empty()) return std::nullopt;
  const size_t largest = std::ranges::max_element(blots, {}, &std::vector<size_t>::size)->size();
  Box box;
  for (const std::vector<size_t>& blot : blots) {
    if (10 * blot.size() < largest) continue;
    for (const size_t cell : blot) {
      box[0].Include(cell % map.width);
      box[1].Include(cell / map.width);
    }
  }
  return box;
}

// Whether it is near the middle of a roughly square image, and takes up most of that.
bool IsWellPlaced(const Box& figure, const InkMap& map) {
  const auto [across, down] = figure;
  const auto width = static_cast<double>(map.width);
  const auto height = static_cast<double>(map.height);
  const double offset =
      std::max(std::abs(across.Middle() / width - 0.5), std::abs(down.Middle() / height - 0.5));
  const bool fills = std::max(across.Length() / width, down.Length() / height) > 0.7;
  return fills && offset < 0.1 && std::abs(std::log(width / height)) < 0.2;
}

Box BoxOfLabel(const PixelWeights& weights) {
  const double least = 0.3 * std::ranges::max(weights);
  Box box;
  for (size_t i = 0; i < kImagePixels; ++i) {
    if (weights[i] < least) continue;
    box[0].Include(i % kImageSide);
    box[1].Include(i / kImageSide);
  }
  return box;
}

// The ink in any rectangle, from a table of running sums. There is none outside the image.
class InkSums {
 public:
  explicit InkSums(const InkMap& map)
      : width_(map.width), height_(map.height), sums_((width_ + 1) * (height_ + 1)) {
    for (size_t y = 0; y < height_; ++y) {
      double row = 0;
      for (size_t x = 0; x < width_; ++x) {
        row += map.ink[y * width_ + x];
        sums_[(y + 1) * (width_ + 1) + x + 1] = At(x + 1, y) + row;
      }
    }
  }

  // The view in which the middle of `figure` comes to the middle of `place`.
  [[nodiscard]] Pixels View(const Box& figure, const Box& place, const Zoom& zoom) const {
    const auto edge = [&](size_t axis, size_t cell) {
      return figure[axis].Middle() +
             (static_cast<double>(cell) - place[axis].Middle()) * zoom[axis];
    };
    std::array<std::array<double, kImageSide + 1>, kImageSide + 1> corners{};
    for (size_t y = 0; y <= kImageSide; ++y) {
      for (size_t x = 0; x <= kImageSide; ++x) corners[y][x] = UpTo(edge(0, x), edge(1, y));
    }
    Ink ink{};
    for (size_t i = 0; i < kImagePixels; ++i) {
      const auto [y, x] = std::pair(i / kImageSide, i % kImageSide);
      ink[i] = corners[y + 1][x + 1] - corners[y + 1][x] - corners[y][x + 1] + corners[y][x];
    }
    const double most = std::max(std::ranges::max(ink), 1e-9);
    for (double& value : ink) value /= most;
    return Dither(ink);
  }

 private:
  [[nodiscard]] double At(size_t x, size_t y) const { return sums_[y * (width_ + 1) + x]; }

  [[nodiscard]] double UpTo(double x, double y) const {
    const auto split = [](double place, size_t cells) {
      place = std::clamp(place, 0.0, static_cast<double>(cells));
      const size_t whole = std::min(static_cast<size_t>(place), cells - 1);
      return std::pair(whole, place - static_cast<double>(whole));
    };
    const auto [column, across] = split(x, width_);
    const auto [row, down] = split(y, height_);
    const auto along = [&, column = column, across = across](size_t level) {
      return (1 - across) * At(column, level) + across * At(column + 1, level);
    };
    return (1 - down) * along(row) + down * along(row + 1);
  }

  size_t width_;
  size_t height_;
  std::vector<double> sums_;
};

// One keeps the figure's proportions. The other stretches it towards the place's, but never so far
// that a bar could pass for a block.
std::array<Zoom, 2> ZoomsInto(const Box& figure, const Box& place) {
  constexpr double kMostStretch = 1.5;
  const double even = std::max(figure[0].Length(), figure[1].Length()) /
                      std::max(place[0].Length(), place[1].Length());
  const auto fitted = [&](size_t axis) {
    return std::clamp(figure[axis].Length() / place[axis].Length(), even / kMostStretch,
                      even * kMostStretch);
  };
  return {{{even, even}, {fitted(0), fitted(1)}}};
}

// The correlation of the pixels with a label's weights, from -1 to 1.
double Likeness(const Pixels& pixels, const PixelWeights& weights) {
  const auto on = static_cast<double>(pixels.count());
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  return InputFrom(pixels, weights) /
         std::max(std::sqrt(squares * on * (1 - on / kImagePixels)), 1e-9);
}

// One way to lay the figure over a label.
struct Fit {
  size_t label = 0;
  Box figure;
  Zoom zoom{};
  Pixels view{};
  double likeness = 0;
};

class Fitter {
 public:
  Fitter(const InkMap& map, const Weights& weights) : sums_(map), weights_(weights) {
    for (const PixelWeights& label : weights.of_label) places_.push_back(BoxOfLabel(label));
  }

  [[nodiscard]] Fit Try(size_t label, const Box& figure, size_t way) const {
    Fit fit{label, figure, ZoomsInto(figure, places_[label]).at(way)};
    fit.view = sums_.View(figure, places_[label], fit.zoom);
    fit.likeness = Likeness(fit.view, weights_.of_label[label]);
    return fit;
  }

  // Dirt beside a figure widens its box, and the image's edge may cut a part off. So each side of
  // the box moves for as long as that helps.
  [[nodiscard]] Fit Adjust(Fit fit) const {
    constexpr int kMostMoves = 6;
    for (int move = 0; move < kMostMoves; ++move) {
      Fit best = fit;
      for (const size_t axis : {0U, 1U}) {
        for (const auto side : {&Extent::begin, &Extent::end}) {
          for (const double cells : {-2.0, -1.0, 1.0, 2.0}) {
            Box moved = fit.figure;
            moved[axis].*side += cells * fit.zoom[axis];
            if (moved[axis].Length() > 0)
              best = std::ranges::max(best, Try(fit.label, moved, 1), {}, &Fit::likeness);
          }
        }
      }
      if (best.likeness <= fit.likeness) break;
      fit = best;
    }
    return fit;
  }

 private:
  InkSums sums_;
  const Weights& weights_;
  std::vector<Box> places_;
};

}  // namespace

std::optional<Pixels> Centred(const Picture& picture) {
  const std::optional<Box> figure = BoxOfFigure(picture.fine);
  if (!figure || IsWellPlaced(*figure, picture.fine)) return std::nullopt;
  const Extent middle{(kSideInCells - kSideOfAGlyph) / 2, (kSideInCells + kSideOfAGlyph) / 2};
  return InkSums(picture.fine)
      .View(*figure, {middle, middle}, ZoomsInto(*figure, {middle, middle})[0]);
}

Pixels FrameFor(const Picture& picture, const Weights& weights) {
  constexpr size_t kLabelsToAdjust = 8;
  Pixels best = ChooseReading(picture, weights.of_label);
  const std::optional<Box> figure = BoxOfFigure(picture.fine);
  if (!figure) return best;
  double most = 0;
  for (const PixelWeights& label : weights.of_label) most = std::max(most, Likeness(best, label));
  // Any figure can be made a little more like some label by moving it.
  most += IsWellPlaced(*figure, picture.fine) ? 0.25 : 0.15;
  const Fitter fitter(picture.fine, weights);
  std::vector<Fit> fits;
  for (size_t label = 0; label < weights.labels.size() && most < 1; ++label) {
    if (weights.is_framed[label])
      fits.push_back(std::ranges::max(fitter.Try(label, *figure, 0), fitter.Try(label, *figure, 1),
                                      {}, &Fit::likeness));
  }
  std::ranges::stable_sort(fits, std::greater(), &Fit::likeness);
  fits.resize(std::min(fits.size(), kLabelsToAdjust));
  for (const Fit& first : fits) {
    const Fit fit = fitter.Adjust(first);
    if (fit.likeness > most) std::tie(best, most) = std::pair(fit.view, fit.likeness);
  }
  return best;
}

}  // namespace spikebench
