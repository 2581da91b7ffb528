name: Prune the corpus
on:
  schedule:
    - cron: '17 6 * * *' # after the batch
  workflow_dispatch:
permissions:
  actions: read # the corpus is an artifact of earlier runs
  contents: read
jobs:
  prune:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4 # the next step reads project.yaml before it clones
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: prune
          fuzz-seconds: 600
