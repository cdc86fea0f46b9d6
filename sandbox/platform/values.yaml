# The sandbox's values for the platform's chart.
domains:
  userSuffix: u.localhost
  teamSuffix: t.localhost
console:
  shellImage: berth.local/shell:latest
provisioner:
  external: true
