# The chart makes a random password, and keeps it in a Secret of the release.
persistence:
  size: 2Gi
