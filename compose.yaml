# A team's dashboard with its own Hindsight. docs/deployment.md says what to put in .env.
name: hindsight-dashboard

x-dashboard: &dashboard
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    hindsight: { condition: service_started }
  environment:
    HINDSIGHT_API_URL: http://hindsight:8888
    HINDSIGHT_API_TOKEN: ${HINDSIGHT_API_TOKEN:?set it in .env}
    DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?set it in .env}@postgres/dashboard
    CELERY_BROKER_URL: redis://redis:6379/0
    DASHBOARD_SECRET_KEY: ${DASHBOARD_SECRET_KEY:?set it in .env}
    DASHBOARD_LOGIN: "true"
    DASHBOARD_PUBLIC_URL: ${DASHBOARD_PUBLIC_URL:-}
    DASHBOARD_EXPLORE_HOSTS: ${DASHBOARD_EXPLORE_HOSTS:-}
    # The port is published on loopback, so a proxy on the host arrives from one of Docker's own addresses.
    DASHBOARD_TRUSTED_PROXIES: ${DASHBOARD_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}

services:
  web:
    <<: *dashboard
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["web:/data"]

  worker:
    <<: *dashboard
    command: [worker]
    healthcheck: { disable: true }

  hindsight:
    # The same pins and embedding model as the embedded server, which the tests run against.
    build:
      context: dashboard/server/embedded
      dockerfile_inline: |
        FROM python:3.11-slim-bookworm
        COPY requirements.txt /tmp/
        RUN pip install --no-cache-dir --no-deps --requirement /tmp/requirements.txt \
         && useradd --uid 10001 --create-home hindsight
        USER 10001
        CMD ["hindsight-api"]
    init: true
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
    ports: ["127.0.0.1:8888:8888"]
    volumes: ["models:/home/hindsight"]
    environment:
      HINDSIGHT_API_HOST: 0.0.0.0
      HINDSIGHT_API_EMBEDDINGS_PROVIDER: onnx
      HINDSIGHT_API_EMBEDDINGS_ONNX_MODEL_ID: Xenova/all-MiniLM-L6-v2
      HINDSIGHT_API_EMBEDDINGS_ONNX_QUERY_PREFIX: ""
      HINDSIGHT_API_EMBEDDINGS_ONNX_PASSAGE_PREFIX: ""
      HINDSIGHT_API_RERANKER_PROVIDER: rrf
      HINDSIGHT_API_DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?set it in .env}@postgres/hindsight
      HINDSIGHT_API_TENANT_EXTENSION: hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension
      HINDSIGHT_API_TENANT_API_KEY: ${HINDSIGHT_API_TOKEN:?set it in .env}
      HINDSIGHT_API_WORKER_ID: compose
      HINDSIGHT_API_LLM_PROVIDER: ${HINDSIGHT_API_LLM_PROVIDER:-none}
      HINDSIGHT_API_LLM_MODEL:
      HINDSIGHT_API_LLM_API_KEY:

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    shm_size: 1gb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_DB: hindsight
    configs:
      - { source: databases, target: /docker-entrypoint-initdb.d/databases.sql }
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the temporary server that runs the first set-up does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      retries: 30

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Jobs are rows in PostgreSQL, and are sent again if Redis loses them.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

configs:
  databases:
    content: CREATE DATABASE dashboard;

volumes:
  models:
  postgres:
  web:
