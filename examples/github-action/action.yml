name: verdict
description: Judge a pull request against its base branch, and annotate what is wrong.

inputs:
  archive:
    description: The URL of verdict's release archive for this runner. Leave it out if verdict is on PATH.
    default: ""
  sha256:
    description: The archive's checksum, from checksums.txt.
    default: ""
  base:
    description: The branch that the work will be merged into.
    default: ${{ github.base_ref }}
  task:
    description: What the work was meant to do. Its checklist gives the criteria.
    default: ""
  report:
    description: What the author says of the work, such as the pull request's text. It may cite evidence for the criteria.
    default: ""
  working-directory:
    description: The project's folder.
    default: "."

outputs:
  sarif:
    description: The path of a SARIF file, for code scanning. It is empty after an error.
    value: ${{ steps.judge.outputs.sarif }}

# Inputs reach the scripts as variables, so that a title or a branch's name is never run as code.
runs:
  using: composite
  steps:
    - name: Install verdict
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        [ -n "$ARCHIVE" ] || exit 0
        folder=$(mktemp -d "$RUNNER_TEMP/verdict.XXXXXX")
        curl --fail --silent --show-error --location --output "$folder/archive" --url "$ARCHIVE"
        echo "$SHA256  $folder/archive" | shasum -a 256 --check
        tar -C "$folder" --strip-components=1 -xzf "$folder/archive"
        echo "$folder" >>"$GITHUB_PATH"

    - name: Fetch the base, its policy and its plugins
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        : "${BASE:?this is no pull request, so the input base must name a branch}"
        refspec="+refs/heads/$BASE:refs/remotes/origin/$BASE"
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "$refspec" "$(git rev-parse HEAD)"
        elif ! git rev-parse --quiet --verify "refs/remotes/origin/$BASE" >/dev/null; then
          git fetch --quiet --no-tags origin "$refspec"
        fi
        verdict install --base "origin/$BASE"

    - name: Judge
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        TASK: ${{ inputs.task }}
        REPORT: ${{ inputs.report }}
      run: |
        # The tests are the pull request's code: keep the tokens for private plugins from them.
        unset "${!VERDICT_TOKEN_@}"
        sarif="$RUNNER_TEMP/verdict.sarif"
        report=()
        if [ -n "${REPORT:-}" ]; then
          printf '%s\n' "$REPORT" >"$RUNNER_TEMP/report.md"
          report=(--report "$RUNNER_TEMP/report.md")
        fi
        status=0
        verdict judge --base "origin/$BASE" --config-from-base --task "$TASK" "${report[@]}" --format github --output "sarif=$sarif" || status=$?
        if [ -s "$sarif" ]; then echo "sarif=$sarif" >>"$GITHUB_OUTPUT"; fi
        exit "$status"
