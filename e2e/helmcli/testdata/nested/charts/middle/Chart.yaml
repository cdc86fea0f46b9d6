apiVersion: v2
name: middle
version: 1.0.0
dependencies:
  - {name: leaf, version: 1.0.0, condition: leaf.enabled}
