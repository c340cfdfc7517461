# saywhy on one Docker host. Passwords and any SAYWHY_* settings go in .env beside this file: see docs/deploying.md.
name: saywhy

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-saywhy: &saywhy
  <<: *confined
  build: {context: .., dockerfile: deploy/Dockerfile, target: cpu}
  init: true
  env_file: .env
  environment:
    SAYWHY_DATABASE_URL: postgresql://saywhy:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/saywhy
    SAYWHY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379/0
  # Shared, so that the credentials which the set-up page stores reach the workers with no restart.
  volumes: ["data:/data"]
  tmpfs: [/tmp]
  networks: [default, stores]
  stop_grace_period: 30s
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  receiver:
    <<: *saywhy
    command: [serve, --no-worker, --host, 0.0.0.0]
    # Loopback only: put a proxy that ends TLS, or a tunnel, in front.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *saywhy
    command: [worker, --queue, checks]
    deploy:
      replicas: 2

  retrainer:
    <<: *saywhy
    build: {context: .., dockerfile: deploy/Dockerfile, target: train}
    command: [worker, --queue, retrain]
    # A quarter of the default weight, so that checks come first when the cores are busy.
    cpu_shares: 256

  postgres:
    <<: *confined
    image: postgres:17-bookworm
    user: "999:999"
    environment:
      POSTGRES_USER: saywhy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    tmpfs: [/tmp, "/var/run/postgresql:uid=999,gid=999"]
    networks: [stores]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=saywhy]
      interval: 5s
      start_period: 30s

  # It carries only wake-ups, so it keeps nothing on disk: the jobs are in the database.
  redis:
    <<: *confined
    image: redis:7.4-bookworm
    user: "999:999"
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    networks: [stores]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

networks:
  stores:
    internal: true

volumes:
  data:
  database:
