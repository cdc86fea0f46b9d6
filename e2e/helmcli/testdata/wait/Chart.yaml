apiVersion: v2
name: wait
version: 1.0.0
