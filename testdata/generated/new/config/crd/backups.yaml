apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  names:
    kind: Backup
    plural: backups
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              primary:
                properties:
                  tier:
                    enum:
                    - Hot
                    - Warm
                    type: string
                type: object
              replicas:
                items:
                  properties:
                    tier:
                      enum:
                      - Hot
                      - Warm
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
