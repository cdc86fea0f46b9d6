storage:
  requestedSize: 2Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
securityContext:
  capabilities: {drop: [ALL]}
