name: spikebench gate
description: Fails a change that makes a Google Benchmark program slower than its merge base.

inputs:
  base:
    description: The commit or branch whose merge base is measured. The default follows from the event.
  build:
    description: The command that builds a tree, from its root. The default is the policy's, or CMake.
  program:
    description: The benchmark programs that the build makes, from the tree's root, as one path or glob a line.
  filter:
    description: Only the benchmarks whose names match this regular expression.
  exclude:
    description: Leave out the benchmarks whose names match this regular expression.
  threshold:
    description: The slowdown that fails, such as 5%.
  budget:
    description: The seconds after which measuring stops.
  policy:
    description: The policy file. The default is ci/gate.json, if it exists.
  strict:
    description: Set to true to fail unless every benchmark is decided and none is worse.
  shard:
    description: Measure only this part of the benchmarks, such as 2/4. A later job must merge all parts.
  merge:
    description: Set to true to give the verdict of the shards that have this job's artifact name.
  artifact:
    description: The name of the artifact with the reports. Give each job of a matrix its own.
    default: spikebench-gate
  download:
    description: Set to false to build the gate from its sources even if a release has its binary.
    default: "true"
  cache:
    description: Set to false to keep neither the gate nor the base's build between jobs.
    default: "true"

outputs:
  verdict:
    description: pass, regression, inconclusive, not_comparable or error.
    value: ${{ steps.gate.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Identify the gate's sources
      id: sources
      shell: bash
      run: |
        source "$GITHUB_ACTION_PATH/identity.sh"
        echo "key=spikebench-tool-$(uname -m)-$(source_hash)" >>"$GITHUB_OUTPUT"
    - name: Restore the gate
      id: kept-tool
      if: ${{ inputs.cache == 'true' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/spikebench-tool
        key: ${{ steps.sources.outputs.key }}-${{ inputs.download }}
    - name: Get the gate
      id: tool
      shell: bash
      env:
        SPIKEBENCH_URL: ${{ github.action_repository && format('{0}/{1}', github.server_url, github.action_repository) || '' }}
        SPIKEBENCH_DOWNLOAD: ${{ inputs.download }}
        ARTIFACT: ${{ inputs.artifact }}
        SHARD: ${{ inputs.shard }}
      run: |
        "$GITHUB_ACTION_PATH/get-gate" "$RUNNER_TEMP/spikebench-tool"
        source "$GITHUB_ACTION_PATH/identity.sh"
        echo "base-key=spikebench-base-$(short_hash <<<"$ARTIFACT")-$(machine_hash)-" >>"$GITHUB_OUTPUT"
        # The comment looks for names that start with the artifact's, and must not find a shard.
        echo "artifact=${SHARD:+shard-${SHARD%%/*}-of--}$ARTIFACT" >>"$GITHUB_OUTPUT"
    # This comes before any code of the change runs.
    - name: Keep the gate
      if: ${{ inputs.cache == 'true' && steps.kept-tool.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/spikebench-tool
        key: ${{ steps.kept-tool.outputs.cache-primary-key }}
    # Only a pull request meets the same base again.
    - name: Restore the base's build
      id: kept-base
      if: ${{ inputs.cache == 'true' && inputs.merge != 'true' && github.event_name == 'pull_request' }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/spikebench-builds
        key: ${{ steps.tool.outputs.base-key }}
        restore-keys: ${{ steps.tool.outputs.base-key }}
    - name: Fetch the shards
      if: ${{ inputs.merge == 'true' }}
      uses: actions/download-artifact@v7
      with:
        pattern: shard-*-of--${{ inputs.artifact }}
        path: ${{ runner.temp }}/spikebench-shards
    - name: Measure both sides in pairs, or merge the shards
      id: gate
      shell: bash
      env:
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        EVENT_BEFORE: ${{ github.event.before }}
        EVENT_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        KEEPS_BASE: ${{ steps.kept-base.outcome == 'success' }}
        SPIKEBENCH_BASE: ${{ inputs.base }}
        SPIKEBENCH_BUILD: ${{ inputs.build }}
        SPIKEBENCH_PROGRAM: ${{ inputs.program }}
        SPIKEBENCH_FILTER: ${{ inputs.filter }}
        SPIKEBENCH_EXCLUDE: ${{ inputs.exclude }}
        SPIKEBENCH_THRESHOLD: ${{ inputs.threshold }}
        SPIKEBENCH_BUDGET: ${{ inputs.budget }}
        SPIKEBENCH_POLICY: ${{ inputs.policy }}
        SPIKEBENCH_STRICT: ${{ inputs.strict }}
        SPIKEBENCH_SHARD: ${{ inputs.shard }}
        SPIKEBENCH_MERGE: ${{ inputs.merge == 'true' && format('{0}/spikebench-shards', runner.temp) || '' }}
      run: |
        export SPIKEBENCH=$RUNNER_TEMP/spikebench-tool/spikebench
        export SPIKEBENCH_OUT=$RUNNER_TEMP/spikebench-results
        if [[ $KEEPS_BASE == true ]]; then export SPIKEBENCH_CACHE=$RUNNER_TEMP/spikebench-builds; fi
        "$GITHUB_ACTION_PATH/run-gate"
    - name: Keep the reports
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.tool.outputs.artifact || inputs.artifact }}
        path: ${{ runner.temp }}/spikebench-results
        if-no-files-found: ignore
    - name: Keep the base's build
      if: >-
        ${{ !cancelled() && steps.gate.outputs.base-build != '' &&
            !endsWith(steps.kept-base.outputs.cache-matched-key, steps.gate.outputs.base-build) }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/spikebench-builds
        key: ${{ steps.tool.outputs.base-key }}${{ steps.gate.outputs.base-build }}
