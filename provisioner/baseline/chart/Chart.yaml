apiVersion: v2
name: baselines
description: Keeps an organisation's base metrics in every Flagger Canary
type: application
version: 0.1.0
appVersion: 0.1.0
