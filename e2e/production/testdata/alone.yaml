# The console's own chart. It mirrors a chart from the platform's catalogue, the one source that a sandbox's pods can reach.
url: $URL/alone
passThrough: true
replicas: 1
catalogue:
  every: 3s
  builtIn: false
  charts:
    - {name: course, repository: "http://berth-console.berth-system/console/charts", overlay: {seats: 30}}
