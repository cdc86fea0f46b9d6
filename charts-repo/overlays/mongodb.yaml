# The chart makes a random password, and keeps it in a Secret of the release.
persistence:
  size: 2Gi
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {cpu: "1", memory: 1Gi}
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
containerSecurityContext:
  capabilities: {drop: [ALL]}
