replicaCount: 1
persistence:
  size: 1Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
