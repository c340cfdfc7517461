# Three images, built from the repository's root:
#
#   docker build -f deploy/Dockerfile --target cpu   -t saywhy:cpu   .    receiver and workers; no TensorFlow
#   docker build -f deploy/Dockerfile --target train -t saywhy:train .    adds the train extra, for retraining
#   docker build -f deploy/Dockerfile --target gpu   -t saywhy:gpu   .    adds CUDA, for a GPU worker and fine-tuning

FROM python:3.11-slim-bookworm AS python
ENV PATH=/opt/saywhy/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

FROM python AS cpu-packages
COPY . /source
RUN python -m venv /opt/saywhy && /opt/saywhy/bin/pip install --constraint /source/requirements.txt /source

FROM cpu-packages AS train-packages
RUN /opt/saywhy/bin/pip install --constraint /source/requirements.txt "/source[train]"

# CUDA and cuDNN come as wheels, in the versions that the locked TensorFlow asks for. The node supplies the driver.
FROM train-packages AS gpu-packages
RUN /opt/saywhy/bin/pip install --constraint /source/requirements.txt "tensorflow[and-cuda]"

# Only /data and /tmp are written to, so the root filesystem can be read-only.
FROM python AS runtime
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home saywhy \
    && install --directory --owner saywhy --group saywhy --mode 700 /data
ENV SAYWHY_DATA_DIR=/data HOME=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["saywhy"]
CMD ["serve", "--host", "0.0.0.0"]

FROM runtime AS gpu
COPY --from=gpu-packages /opt/saywhy /opt/saywhy
ENV SAYWHY_DEVICE=gpu NVIDIA_DRIVER_CAPABILITIES=compute,utility
CMD ["worker", "--queue", "checks"]

FROM runtime AS train
COPY --from=train-packages /opt/saywhy /opt/saywhy

FROM runtime AS cpu
COPY --from=cpu-packages /opt/saywhy /opt/saywhy
