# The chart makes a random password, and keeps it in a Secret of the release.
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {cpu: "1", memory: 1536Mi}
postgres:
  persistence:
    size: 2Gi
  podSecurityContext:
    seccompProfile: {type: RuntimeDefault}
