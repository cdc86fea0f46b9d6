apiVersion: explorer.berth.test/v1
kind: Ship
metadata: {name: barge}
spec: {hold: 1Gi, crew: 9, motto: <img src=x onerror="throw 1">}
---
apiVersion: explorer.berth.test/v1
kind: Ship
metadata: {name: canoe}
spec: {hold: 900Ki, crew: 100}
---
apiVersion: explorer.berth.test/v1
kind: Ship
metadata: {name: dhow}
spec: {hold: 512Mi, crew: 10}
