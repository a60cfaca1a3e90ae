# Build from the repository's root: docker build --file docker/Dockerfile --tag serai .
FROM python:3.13-slim AS base

FROM base AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/serai UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change to the code keeps their layer.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM base
RUN useradd --uid 10001 --no-create-home serai && install -d -o serai -m 700 /data
COPY --from=build /opt/serai /opt/serai
# Without DATABASE_URL, mount a volume at /data.
ENV PATH=/opt/serai/bin:$PATH SERAI_DATA_DIR=/data
USER 10001
EXPOSE 8000
CMD ["serai", "serve", "--host", "0.0.0.0"]
