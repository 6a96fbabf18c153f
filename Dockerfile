# docs/installing.md has the flags for pinning and huge pages.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY scripts/lib/setup.sh scripts/lib/
RUN bash -ec 'source scripts/lib/setup.sh; ensure_packages "${build_packages[@]}" \
    "clang-$preferred_compiler command:clang-$preferred_compiler" "cargo-web command:cargo" \
    "ca-certificates package:ca-certificates"'
COPY . .
ENV CC=clang-19 CXX=clang++-19
RUN python3 -m venv /opt/msetbench && /opt/msetbench/bin/pip install --no-cache-dir \
    -c constraints.txt --config-settings=cmake.define.MSB_REQUIRE_CRATES=ON .

FROM ${BASE}
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        python3 libb2-1 libbenchmark1debian libgmpxx4ldbl libsecp256k1-1 libsodium23 libssl3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 bench && install -d -o bench -g bench /data
COPY --from=build /opt/msetbench /opt/msetbench
# Matplotlib needs a folder that it can write to, under any --user.
ENV PATH=/opt/msetbench/bin:/usr/local/bin:/usr/bin:/bin MPLCONFIGDIR=/tmp/matplotlib
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["msetbench"]
CMD ["run"]
