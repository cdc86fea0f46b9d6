# The first account that registers becomes the administrator. Make yours before you give out the address.
settings:
  defaultAdmin: null
storage:
  requestedSize: 2Gi
podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
securityContext:
  capabilities: {drop: [ALL]}
