apiVersion: v2
name: undeclared
version: 1.0.0
