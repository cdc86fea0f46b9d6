natsBox:
  enabled: false
podTemplate:
  merge:
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
container:
  merge:
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
reloader:
  merge:
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
