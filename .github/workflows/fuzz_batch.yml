name: Fuzz in batches
on:
  # Each sanitizer has a run of its own: within a run, a corpus can be uploaded only once.
  schedule:
    - cron: '17 0 * * *'
    - cron: '17 2 * * *'
    - cron: '17 4 * * *'
  workflow_dispatch:
    inputs:
      sanitizer:
        type: choice
        options: [address, undefined, memory]
env:
  SANITIZER_OF_RUN: >-
    ${{ inputs.sanitizer || github.event.schedule == '17 2 * * *' && 'undefined' ||
    github.event.schedule == '17 4 * * *' && 'memory' || 'address' }}
permissions:
  actions: read # the corpus is an artifact of earlier runs
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4 # the next step reads project.yaml before it clones
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.SANITIZER_OF_RUN }}
          allowed-broken-targets-percentage: 0
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.SANITIZER_OF_RUN }}
          mode: batch
          fuzz-seconds: 3600
