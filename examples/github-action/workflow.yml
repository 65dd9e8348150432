# Save this as .github/workflows/verdict.yml, and action.yml in .github/actions/verdict/.
name: verdict
on: pull_request

permissions:
  contents: read
  security-events: write # only for the last step

jobs:
  judge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      # Install what your tests need here.

      - id: verdict
        uses: ./.github/actions/verdict
        with:
          archive: ${{ vars.VERDICT_ARCHIVE }}
          sha256: ${{ vars.VERDICT_SHA256 }}

      # Leave this out if the repository has no code scanning.
      - if: ${{ !cancelled() && steps.verdict.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.verdict.outputs.sarif }}
