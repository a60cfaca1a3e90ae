# The production parts on one machine. docs/operating.md says what goes in .env.
name: serai

x-service: &service
  restart: unless-stopped
  logging: {driver: local}  # Unlike the default driver, it rotates.

x-serai: &serai
  <<: *service
  build: {context: .., dockerfile: docker/Dockerfile}
  env_file: [{path: .env, required: false}]
  environment:
    DATABASE_URL: postgres://serai:${POSTGRES_PASSWORD:?Set it in .env}@db:5432/serai
    REDIS_URL: redis://redis:6379/0
    SERAI_SECRET_KEY: ${SERAI_SECRET_KEY:?Set it in .env}
    SERAI_ALLOWED_HOSTS: ${DOMAIN:?Set it in .env}
    SERAI_HTTPS: "on"
    # Docker's networks. Only the proxy has a public port, and it replaces a client's own headers.
    SERAI_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s

x-checked: &checked
  interval: 10s
  timeout: 5s
  start_period: 60s

# Workers and the beat have no port. They are well while no work is long overdue.
x-work-is-done: &work-is-done
  <<: *checked
  test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://web:8000/readyz?strict')"]

services:
  migrate:
    <<: *serai
    command: [serai, migrate]
    restart: "no"
    depends_on:
      db: {condition: service_healthy}

  web:
    <<: *serai
    command: [serai, serve, --host, 0.0.0.0, --port, "8000", --workers, "${WEB_PROCESSES:-2}"]
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *serai
    command: [serai, worker]
    healthcheck: *work-is-done

  beat:
    <<: *serai
    command: [serai, beat]
    healthcheck: *work-is-done

  proxy:
    <<: *service
    image: caddy:2-alpine
    environment:
      DOMAIN: ${DOMAIN:?Set it in .env}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      <<: *checked
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8080/"]

  db:
    <<: *service
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: serai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256m
    stop_grace_period: 60s
    healthcheck:
      <<: *checked
      # Over TCP, since the server that runs while the image sets itself up has only a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, serai]

  redis:
    <<: *service
    image: redis:7-alpine
    command: [redis-server, --save, ""]  # It only wakes, so it keeps nothing.
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, -p, "6379", ping]

volumes:
  database:
  certificates:
