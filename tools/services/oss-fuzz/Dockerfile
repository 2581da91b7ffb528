# Ubuntu 24.04 has fmt 9.1, as Debian 12 does.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
  libfmt-dev libfp16-dev make nlohmann-json3-dev zip
RUN git clone --depth 1 FILL_IN_GIT_URL $SRC/lanefuzz
WORKDIR $SRC/lanefuzz
RUN cp .clusterfuzzlite/build.sh $SRC/
