podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
containerSecurityContext:
  capabilities: {drop: [ALL]}
