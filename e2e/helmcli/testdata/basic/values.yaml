message: hello
settings:
  colour: blue
  size: 1
env:
  A: one
  B: two
ports: [80]
replicas: 0
# extra adds a ConfigMap, and broken makes the Service one that the API server refuses.
extra: false
broken: false
