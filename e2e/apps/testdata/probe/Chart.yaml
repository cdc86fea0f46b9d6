apiVersion: v2
name: probe
description: Each value turns on one situation that the Apps page must handle
version: 1.0.0
dependencies:
  - name: part
    version: 1.0.0
