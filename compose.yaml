# Add this to Novaberg's own Compose file with `include`: see docs/install.md.
services:
  novaberg-admin:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:8100:8100
    environment:
      POSTGRES_URL: ${NOVABERG_ADMIN_POSTGRES_URL:?Put the database's URL into novaberg-admin/admin.env}
      REDIS_URL: ${NOVABERG_ADMIN_REDIS_URL:-redis://redis:6379}
      TIMEZONE: ${TIMEZONE:-}
      OLLAMA_GPU_URL: ${OLLAMA_GPU_URL:-}
      EMBED_MODEL: ${EMBED_MODEL:-}
      NOVABERG_ADMIN_URL: ${NOVABERG_ADMIN_URL:-}
      NOVABERG_ADMIN_READ_ONLY: ${NOVABERG_ADMIN_READ_ONLY:-}
    volumes:
      - novaberg_admin_data:/data
    depends_on:
      postgres:
        condition: service_healthy

volumes:
  novaberg_admin_data:
