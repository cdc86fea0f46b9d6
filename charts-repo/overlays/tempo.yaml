persistence:
  enabled: true
  size: 2Gi
securityContext:
  seccompProfile: {type: RuntimeDefault}
tempo:
  memBallastSizeMbs: 0
  securityContext:
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
