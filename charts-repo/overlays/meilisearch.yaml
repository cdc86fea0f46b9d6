# In production mode the chart makes a random master key, and keeps it in a Secret.
environment:
  MEILI_ENV: production
persistence:
  enabled: true
  size: 2Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
