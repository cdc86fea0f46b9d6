apiVersion: v2
name: waiter
version: 1.0.0
