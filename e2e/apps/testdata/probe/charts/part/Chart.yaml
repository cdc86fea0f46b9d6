apiVersion: v2
name: part
version: 1.0.0
