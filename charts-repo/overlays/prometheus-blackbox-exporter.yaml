podSecurityContext:
  seccompProfile: {type: RuntimeDefault}
