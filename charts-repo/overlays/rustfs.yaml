# The chart makes random keys, and keeps them in a Secret of the release.
ingress:
  enabled: false
consoleIngress:
  enabled: false
dataPersistence:
  size: 4Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
