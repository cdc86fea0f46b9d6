# It asks for no password, and only this namespace can connect.
dataStorage:
  enabled: true
  requestedSize: 1Gi
