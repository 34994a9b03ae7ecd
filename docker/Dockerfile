# From the repository's root: docker build --file docker/Dockerfile --tag sempath .
FROM python:3.11-slim-trixie AS base

FROM base AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/sempath \
    && /opt/sempath/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM base
# A new named volume takes the owner of the folder that it covers.
RUN useradd --uid 1000 --user-group --create-home sempath \
    && install --directory --owner sempath --group sempath /workspace /cache /data
COPY --from=build /opt/sempath /opt/sempath
# Neo4j's jars are not in the image: the first load fetches them into /cache.
ENV PATH=/opt/sempath/bin:$PATH \
    SEMPATH_WORKSPACE=/workspace \
    SEMPATH_CACHE=/cache \
    NUMBA_CACHE_DIR=/cache/numba
USER 1000:1000
WORKDIR /data
VOLUME ["/workspace", "/cache"]
HEALTHCHECK --interval=1m --timeout=45s --start-period=30s CMD ["sempath", "status"]
ENTRYPOINT ["sempath"]
CMD ["--help"]
