apiVersion: v2
name: basic
version: 1.0.0
