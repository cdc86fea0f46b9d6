apiVersion: v2
name: keep
version: 1.0.0
