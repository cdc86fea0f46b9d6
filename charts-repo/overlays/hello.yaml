message: Hello from Berth
