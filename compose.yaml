# Kade with PostgreSQL, a Prefect server and workers. See docs/reference/operations.md.
# Put KADE_TIMEZONE, POSTGRES_PASSWORD and PREFECT_PASSWORD (letters and digits) in a .env beside this file.
# Any other setting there reaches Kade too.
name: kade

x-image: &image
  build: .
  init: true
  restart: unless-stopped

x-settings: &settings
  KADE_HOME: /data
  KADE_HOST: 0.0.0.0
  KADE_DATABASE_URL: postgresql://kade:${POSTGRES_PASSWORD:?}@postgres/kade
  KADE_PREFECT_API_URL: http://prefect:4200/api
  KADE_PREFECT_AUTH: kade:${PREFECT_PASSWORD:?}
  KADE_WORK_POOL: kade
  KADE_TIMEZONE: ${KADE_TIMEZONE:?Set your time zone, such as America/Chicago}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: kade
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    configs:
      - source: prefect-database
        target: /docker-entrypoint-initdb.d/prefect.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kade]
      interval: 5s

  prefect:
    <<: *image
    command: prefect server start --host 0.0.0.0
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://kade:${POSTGRES_PASSWORD:?}@postgres/prefect
      PREFECT_SERVER_API_AUTH_STRING: kade:${PREFECT_PASSWORD:?}
      PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED: events,flow_runs
      PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD: P14D
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/kade/ui
    ports:
      - 127.0.0.1:4200:4200
    depends_on:
      postgres: {condition: service_healthy}

  # It does not wait for Prefect, because reminders go out without it.
  kade:
    <<: *image
    env_file: .env
    environment: *settings
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    depends_on:
      postgres: {condition: service_healthy}

  # Workers share the data folder, for the settings that `kade setup` saves there.
  worker:
    <<: *image
    command: prefect worker start --pool kade --type process --prefetch-seconds 30
    env_file: .env
    environment:
      <<: *settings
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: kade:${PREFECT_PASSWORD:?}
    volumes:
      - data:/data
    deploy:
      replicas: 2
    depends_on: [kade, prefect]

configs:
  prefect-database:
    content: CREATE DATABASE prefect;

volumes:
  data:
  postgres:
