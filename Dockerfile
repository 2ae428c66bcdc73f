FROM python:3.11-slim

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home curator \
    && install -d -o curator -m 700 /data

USER curator
ENV NOVABERG_ADMIN_HOME=/data NOVABERG_ADMIN_CACHE=/data/cache
VOLUME /data
EXPOSE 8100
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8100/healthz')"]
ENTRYPOINT ["novaberg-admin"]
CMD ["serve", "--host", "0.0.0.0"]
