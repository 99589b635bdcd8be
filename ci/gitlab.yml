# Gates merge requests and branches. Extend this job, and set SPIKEBENCH_URL to spikebench's git URL.
# docs/ci.md lists the other variables.
.spikebench-gate:
  image: debian:12
  # GitLab creates no pipeline for jobs of this stage alone, so the gate only joins the pipelines
  # that the project has. A merge-request pipeline of its own would take the place of the branch's,
  # and with it of the project's tests. `needs` lets it start at once all the same.
  stage: .post
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_JOB_STAGE == ".post"
    - if: $CI_COMMIT_BRANCH
  variables:
    SPIKEBENCH_REF: main
  cache:
    - key: spikebench-tool-$CI_JOB_NAME_SLUG
      paths: [.spikebench-cache/tool]
      when: always
    - key: spikebench-base-$CI_JOB_NAME_SLUG-$CI_COMMIT_REF_SLUG
      paths: [.spikebench-cache/builds]
      when: always
  script:
    - command -v git || (apt-get update -qq && apt-get install -qq -y git ca-certificates)
    - tools=$(mktemp -d)
    - git -C "$tools" init --quiet
    - git -C "$tools" fetch --quiet --depth=1 -- "$SPIKEBENCH_URL" "$SPIKEBENCH_REF"
    - git -C "$tools" checkout --quiet FETCH_HEAD
    - mkdir -p .spikebench-cache && echo '*' >.spikebench-cache/.gitignore
    - SPIKEBENCH=$("$tools/ci/get-gate" .spikebench-cache/tool)
    - SPIKEBENCH=$SPIKEBENCH SPIKEBENCH_CACHE=.spikebench-cache/builds "$tools/ci/run-gate"
  artifacts:
    when: always
    paths:
      - spikebench-results
    reports:
      junit: spikebench-results/junit.xml

# For a run that is split over jobs: extend this with `parallel: N`, and the next with `needs`.
.spikebench-shard:
  extends: .spikebench-gate
  variables:
    SPIKEBENCH_SHARD: $CI_NODE_INDEX/$CI_NODE_TOTAL
    SPIKEBENCH_OUT: spikebench-shards/$CI_NODE_INDEX
  artifacts:
    paths:
      - spikebench-shards
    reports: null

.spikebench-merge:
  extends: .spikebench-gate
  # It must also run after a shard has failed, to report that.
  when: always
  variables:
    SPIKEBENCH_MERGE: spikebench-shards
