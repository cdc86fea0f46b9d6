hookExit: 0
testExit: 0
