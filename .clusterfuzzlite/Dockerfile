# Ubuntu 24.04 has fmt 9.1, as Debian 12 does.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
  libfmt-dev libfp16-dev make nlohmann-json3-dev zip
COPY . $SRC/lanefuzz
WORKDIR $SRC/lanefuzz
COPY .clusterfuzzlite/build.sh $SRC/
