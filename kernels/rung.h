// Every ladder is a table of these: each line names its parent and its one change.
#pragma once

#include <string_view>

namespace spikebench {

struct RungLabel {
  std::string_view name;
  std::string_view parent;
  std::string_view change;
};

// A control is a change that cannot help its model. It shows what the machinery alone costs.
constexpr bool IsControl(std::string_view change) { return change.starts_with("control: "); }

// `Design` holds the settings that the back end builds a rung from.
template <class Design>
struct Rung {
  static constexpr void Keep(Design& /*design*/) {}
  [[nodiscard]] constexpr RungLabel Label() const { return {name, parent, change}; }

  std::string_view name;
  std::string_view parent;  // A rung of the same ladder, or BACKEND/RUNG, or empty.
  std::string_view change;
  void (*apply)(Design&) = Keep;  // Makes that change to the parent's design.
  bool offered = true;            // False where the model or the precision gives it nothing to do.
};

// Applies the changes of the rung and of its ancestors in this ladder to `root`.
template <class Ladder, class Design>
constexpr Design DesignOf(const Ladder& ladder, std::string_view name, Design root) {
  for (const Rung<Design>& rung : ladder) {
    if (rung.name != name) continue;
    root = DesignOf(ladder, rung.parent, root);
    rung.apply(root);
    break;
  }
  return root;
}

}  // namespace spikebench
