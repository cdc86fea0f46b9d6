# The chart makes a random password, and keeps it in a Secret of the release.
persistence:
  size: 2Gi
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {cpu: "1", memory: 1536Mi}
