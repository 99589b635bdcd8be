// Joins the shards of a run.
#pragma once

#include "tool/plan/log.h"

namespace spikebench {

struct Shard {
  std::string source;  // Names it in messages.
  RecordedRun run;
};

// Each row comes from the shard that it was dealt to. A shard that is lost, given twice or from
// another run is named among the plan's gaps. There must be a shard.
RecordedRun MergeShards(const std::vector<Shard>& shards);

}  // namespace spikebench
