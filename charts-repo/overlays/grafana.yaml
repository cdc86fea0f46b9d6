# The chart makes a random password, and keeps it in a Secret of the release.
rbac:
  create: false
persistence:
  enabled: true
  size: 1Gi
initChownData:
  enabled: false
deploymentStrategy:
  type: Recreate
