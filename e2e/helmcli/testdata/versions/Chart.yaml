apiVersion: v2
name: versions
version: 1.0.0
