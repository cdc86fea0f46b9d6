apiVersion: v2
name: leaf
version: 1.0.0
