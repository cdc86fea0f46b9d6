rate: 99
