present: true
