password: first-password
replicas: 1
memory: 16Mi
storage: 1Mi
user: 1000
configMaps: 0
