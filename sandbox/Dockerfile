# Any base with python3 (3.11 or later) on PATH will do. It needs no shell.
ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}
COPY runner.py /runner.py
ENV PYTHONHASHSEED=0 PYTHONUTF8=1 TZ=UTC
USER 65534:65534
ENTRYPOINT ["python3", "-S", "-B", "/runner.py"]
