# Add this job to .gitlab-ci.yml. Its image must have git, verdict and what your tests need.
verdict:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # the merge base may be any number of commits back
  script:
    - base="origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch --quiet --no-tags origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$base"
    - verdict install --base "$base"
    - verdict judge --base "$base" --config-from-base --output gitlab=gl-code-quality-report.json --output markdown=verdict.md
  artifacts:
    when: always
    paths: [verdict.md]
    reports:
      codequality: gl-code-quality-report.json
