homepage: FILL_IN_HOMEPAGE
main_repo: FILL_IN_GIT_URL
primary_contact: FILL_IN_EMAIL
language: c++
base_os_version: ubuntu-24-04
fuzzing_engines:
  - libfuzzer
  - afl
sanitizers:
  - address
  - undefined
  - memory
