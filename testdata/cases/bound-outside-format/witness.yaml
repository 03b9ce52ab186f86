apiVersion: example.com/v1
kind: Gadget
metadata:
  name: example
spec:
  serial: 1
