depth: 2
