FROM python:3.11-slim

ENV KADE_HOME=/data XDG_CACHE_HOME=/data/cache KADE_HOST=0.0.0.0 PYTHONUNBUFFERED=1 \
    DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false

COPY . /src
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --constraint /src/constraints.txt '/src[discord,postgres]' \
    && rm -rf /src \
    && useradd --create-home kade \
    && install --directory --owner kade --mode 700 /data

USER kade
WORKDIR /home/kade
VOLUME /data
EXPOSE 8000
CMD ["kade", "up"]
