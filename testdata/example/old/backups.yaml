apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Backup
    plural: backups
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required:
            - bucket
            properties:
              bucket:
                type: string
                pattern: ^[a-z0-9][a-z0-9.-]+$
              copies:
                type: integer
                minimum: 0
                exclusiveMinimum: true
              tier:
                type: string
                enum:
                - hot
                - cold
