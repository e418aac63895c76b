FROM python:3.11-slim-bookworm AS build
WORKDIR /src
COPY requirements/team.txt ./
RUN python -m venv /opt/dashboard \
 && /opt/dashboard/bin/pip install --no-cache-dir --no-deps --requirement team.txt
COPY . ./
RUN /opt/dashboard/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN apt-get update \
 && apt-get install --yes --no-install-recommends git \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home dashboard \
 && install --directory --owner dashboard --mode 700 /data
COPY --from=build /opt/dashboard /opt/dashboard
ENV PATH=/opt/dashboard/bin:$PATH DASHBOARD_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["hindsight-dashboard"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
