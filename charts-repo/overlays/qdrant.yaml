# true makes a random key, and keeps it in a Secret.
apiKey: true
image:
  useUnprivilegedImage: true
updateVolumeFsOwnership: false
persistence:
  size: 2Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
containerSecurityContext:
  capabilities: {drop: [ALL]}
