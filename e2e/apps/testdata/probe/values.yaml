# Written to the ConfigMap.
colour: grey
size: small
# The namespace in which to look up a Secret.
peek: ""
endless: false
broken: false
# An upgrade hook that never finishes.
stall: false
# A hook before and after an upgrade.
hook: false
# How many more ConfigMaps to make.
copies: 0
volume: false
autoscaler: ""
deployment:
  enabled: false
  replicas: 0
  root: false
  memory: 32Mi
