FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml README.md requirements.txt ./
COPY bot bot
COPY cogs cogs
RUN python -m venv /opt/hexhelm \
    && /opt/hexhelm/bin/pip install --no-cache-dir -c requirements.txt ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin hexhelm \
    && install -d -o hexhelm -g hexhelm -m 700 /data
COPY --from=build /opt/hexhelm /opt/hexhelm
ENV PATH=/opt/hexhelm/bin:$PATH \
    DATABASE_URL=/data/hexhelm.db \
    HEALTH_PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=15s --start-period=30s CMD ["hexhelm", "health"]
ENTRYPOINT ["hexhelm"]
