services:
  hexhelm:
    build: .
    env_file: .env
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    # The bot takes up to 22 seconds to finish what is under way.
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
