apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: plans.example.com
spec:
  group: example.com
  names: {kind: Plan, plural: plans}
  version: v1
  validation:
    openAPIV3Schema:
      properties:
        spec:
          type: object
          properties:
            schedule: {type: string}
