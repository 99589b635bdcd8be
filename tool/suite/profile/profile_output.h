#pragma once

#include "tool/results/json.h"
#include "tool/suite/profile/explain.h"
#include "tool/suite/profile/hot_loop.h"

namespace spikebench {

struct Profile {
  KernelId kernel;
  std::string against;  // The parent, or a commit.
  KernelId parent;
  std::string change;
  std::vector<Explanation> sizes{};
  BothSides<BareLoop> loops{};
  BothSides<HotLoop> code{};
};

std::string RenderProfile(const Profile& profile);
std::string RenderLadder(const std::vector<Profile>& rungs);
std::string RenderListing(const std::string& title, const HotLoop& loop);
Json ProfilesAsJson(const std::vector<Profile>& profiles);

}  // namespace spikebench
