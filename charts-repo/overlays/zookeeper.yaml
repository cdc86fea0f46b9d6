replicaCount: 1
persistence:
  size: 1Gi
service:
  ports:
    # The chart's own schema refuses its default.
    secureClient: ""
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
containerSecurityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
