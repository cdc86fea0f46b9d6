apiVersion: v2
name: order
version: 1.0.0
