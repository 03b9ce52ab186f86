- name: a bound that scale enforced already
  old:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer, minimum: 0, format: int32}}}}}}}
- name: a bound that it did not
  old:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer, minimum: 1}}}}}}}
  want: [bound-tightened .spec.size rejected]
- name: a selector that is a string
  old:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {selector: {type: string}}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {selector: {type: string}}}}}}}
- name: a selector that is not
  old:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {selector: {type: object}}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {selector: {type: object}}}}}}}
  want: [subresource-added .status.selector rejected]
- name: a create drops the default of a required status
  old:
    versions:
    - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, default: {}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, required: [status], properties: {status: {type: object, default: {}}}}}}
  want: [required-added .status rejected]
- name: unless it has no subresource
  old:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, default: {}}}}}}
  new:
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: [status], properties: {status: {type: object, default: {}}}}}}
  want: [required-with-default .status]
