# From the project's root:
#   docker build -f deploy/Dockerfile -t anneal-lab . && docker run -p 8501:8501 anneal-lab
FROM python:3.11-slim
# For exported pictures whose titles are in scripts that Matplotlib's own font lacks.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -r /var/lib/apt/lists
COPY . /source
RUN pip install --no-cache-dir /source && useradd --create-home lab
USER lab
EXPOSE 8501
CMD ["anneal-lab", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
