# Build from the project's root, after `npm run build`:
#   docker build -f container/Dockerfile --target heal|task|app .

ARG NODE_IMAGE=docker.io/library/node:24.16.0-bookworm-slim
ARG GO_IMAGE=docker.io/library/golang:1.26.8-bookworm

FROM ${GO_IMAGE} AS go

# A heal run's runner.
FROM ${NODE_IMAGE} AS heal
RUN install -d -o 1000 -g 1000 /workspace
COPY dist/runner.js /molt/runner.mjs
USER 1000:1000
WORKDIR /workspace
EXPOSE 8080
ENTRYPOINT ["node", "/molt/runner.mjs", "--host", "0.0.0.0", "--port", "8080"]

# What repository tasks use. Claude Code and Auggie may not be redistributed: add them here for your own use.
FROM ${NODE_IMAGE} AS tools
# Debian drops a package's version when it fixes a hole, so the release is pinned and they are not.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    build-essential ca-certificates curl git procps python-is-python3 python3 python3-pip python3-pytest \
    python3-venv ripgrep \
  && rm -rf /var/lib/apt/lists/*
RUN npm install --global --no-audit --no-fund \
    @earendil-works/pi-coding-agent@1.11.0 @openai/codex@0.177.4 pnpm@12.31.0 bun@1.5.0 \
  && npm cache clean --force
# In an environment of their own, since Debian keeps pip out of its Python.
RUN python3 -m venv /usr/local/lib/python-tools \
  && /usr/local/lib/python-tools/bin/pip install --no-cache-dir uv==0.14.0 poetry==2.5.4 \
  && ln -s /usr/local/lib/python-tools/bin/uv /usr/local/lib/python-tools/bin/poetry /usr/local/bin/
COPY --from=go /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH LANG=C.UTF-8

# A repository task's runner, in any of its three roles.
FROM tools AS task
RUN install -d -o 1000 -g 1000 /workspace
COPY dist/runner.js /molt/runner.mjs
# All HTTPS passes through the Worker, under an authority that Cloudflare puts here at start.
ARG AUTHORITY=/etc/cloudflare/certs/cloudflare-containers-ca.crt
ENV NODE_EXTRA_CA_CERTS=$AUTHORITY SSL_CERT_FILE=$AUTHORITY GIT_SSL_CAINFO=$AUTHORITY \
  CURL_CA_BUNDLE=$AUTHORITY PIP_CERT=$AUTHORITY REQUESTS_CA_BUNDLE=$AUTHORITY \
  HOME=/home/node CI=true NO_COLOR=1 DO_NOT_TRACK=1 npm_config_update_notifier=false
USER 1000:1000
WORKDIR /workspace
EXPOSE 8080
# The runner is process 1, which nothing inside the container can signal.
ENTRYPOINT ["bash", "-c", "exec node /molt/runner.mjs --role \"$RUNNER_ROLE\" --host 0.0.0.0 --port 8080"]

# The whole app, as `molt serve`.
FROM tools AS app
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o 1000 -g 1000 -m 700 /data
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY bin bin
COPY drizzle drizzle
COPY scenarios scenarios
COPY dist dist
ENV MOLT_DATA=/data
USER 1000:1000
VOLUME /data
EXPOSE 7777
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7777/health"]
ENTRYPOINT ["node", "/app/bin/molt.js"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7777"]
