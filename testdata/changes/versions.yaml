- name: a limit on the name
  old: {versions: [&bare {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
  new:
    versions:
    - {<<: *bare, schema: {openAPIV3Schema: {type: object, properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 63}}}}}}}
  want: [bound-tightened .metadata.name rejected]
- name: a singleton
  old: {versions: [*bare]}
  new:
    versions:
    - {<<: *bare, schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "self.metadata.name == 'cluster'"}]}}}
  want: [cel-rule-tightened . rejected]
- name: what every resource has is spelt out
  old: {versions: [*bare]}
  new:
    versions:
    - <<: *bare
      schema:
        openAPIV3Schema:
          type: object
          required: [apiVersion, kind, metadata]
          properties:
            apiVersion: {type: string, enum: [example.com/v1]}
            kind: {type: string, enum: [Widget]}
            metadata: {type: object, properties: {name: {type: string, maxLength: 253}}}
- name: a break in two versions that share a schema
  old:
    versions:
    - &v1 {name: v1, served: true, storage: true, schema: &full {openAPIV3Schema: {type: object, properties: {a: {type: string}, b: {type: string}}}}}
    - &v2 {name: v2, served: true, storage: false, schema: *full}
  new:
    versions:
    - {<<: *v2, schema: &short {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}
    - {<<: *v1, schema: *short}
  want: [field-removed .b pruned, field-removed .b pruned]
- name: a field goes from a storage version that is not served
  old: {versions: [{<<: *v1, served: false}, *v2]}
  new: {versions: [{<<: *v1, served: false, schema: *short}, *v2]}
  want: [storage-changes-objects .b pruned]
- name: a field goes that storage never kept
  old: {versions: [{<<: *v1, schema: *short}, *v2]}
  new: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: *short}]}
  want: [field-removed .b schema]
- name: the new storage version has a default
  old: {versions: [*v1]}
  new:
    versions:
    - {<<: *v1, storage: false}
    - {<<: *v2, storage: true, schema: &defaulted {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}, b: {type: string}}}}}
  want: [storage-version-moved, storage-changes-objects .a defaulted, rollback-refused]
- name: the old storage version had a default
  old: {versions: [{<<: *v1, schema: *defaulted}, *v2]}
  new: {versions: [{<<: *v1, schema: *defaulted, storage: false}, {<<: *v2, storage: true}]}
  want: [storage-version-moved, storage-changes-objects .a defaulted]
- name: a webhook converts to the new storage version
  old: {versions: [*v1]}
  new:
    conversion: &webhook {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: convert, namespace: default}}}}
    versions: [{<<: *v1, storage: false}, {<<: *v2, storage: true, schema: *short}]
  want: [storage-version-moved, rollback-refused]
- name: a new version has more than storage
  old: {versions: [{<<: *v1, schema: *short}]}
  new: {versions: [{<<: *v1, schema: *short}, *v2]}
  want: [storage-prunes-new-version]
- name: the webhook goes
  old: {conversion: *webhook, versions: [*v1, *v2]}
  new: {versions: [*v1, *v2]}
  want: [conversion-webhook-removed schema]
- name: the webhook goes with the last unserved version
  old: {conversion: *webhook, versions: [*v1, {<<: *v2, served: false}]}
  new: {versions: [*v1]}
  want: [unserved-version-dropped, injected-conversion-removed]
- name: a deprecated version goes
  old: {versions: [*v1, {<<: *v2, deprecated: true}]}
  new: {versions: [*v1]}
  want: [deprecated-version-removed unserved]
- name: a deprecated storage version is no longer served
  old: {versions: [{<<: *v1, deprecated: true}, *v2]}
  new: {versions: [{<<: *v1, deprecated: true, served: false}, *v2]}
  want: [version-removed unserved]
- name: a version is served again
  old: {versions: [*v1, {<<: *v2, served: false}]}
  new: {versions: [*v1, {<<: *v2, schema: *short}]}
  want: [preferred-version-loses-data .b pruned, unserved-version-cut .b]
- name: scale is added
  old:
    versions:
    - &scalable
      <<: *v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {replicas: {type: integer}, size: {type: integer, minimum: 0, format: int32}}}
            status: {type: object, properties: {size: {type: integer, minimum: 0, format: int32}}}
  new: {versions: [{<<: *scalable, subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.size}}}]}
  want: [scale-bounds-replicas .spec.replicas rejected]
- name: scale is added to counts that already fit
  old: {versions: [*scalable]}
  new: {versions: [&scaled {<<: *scalable, subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}]}
- name: scale is removed
  old: {versions: [*scaled]}
  new: {versions: [*scalable]}
  want: [subresource-removed unserved]
- name: scale reads another field
  old: {versions: [{<<: *scalable, subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.size}}}]}
  new: {versions: [*scaled]}
  want: [client-name-changed schema]
- name: a status subresource for a schema without status
  old: {versions: [*v1]}
  new: {versions: [{<<: *v1, subresources: {status: {}}}]}
- name: a break in a status subresource
  old: {versions: [{<<: *scalable, subresources: {status: {}}}]}
  new:
    versions:
    - <<: *v1
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {replicas: {type: integer}, size: {type: integer}}}
            status:
              type: object
              required: [size]
              properties: {size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}}
  want: [transition-rule-tightened .status.size update-refused, required-added .status.size rejected]
- name: names and columns go
  old:
    names: {kind: Widget, plural: widgets, listKind: Widgets, categories: [all]}
    versions: [{<<: *v1, additionalPrinterColumns: [{name: A, type: string, jsonPath: .a}, {name: Bee, type: string, jsonPath: .b}]}]
  new: {versions: [{<<: *v1, additionalPrinterColumns: [{name: BEE, type: string, jsonPath: .b}]}]}
  want: [printer-column-removed, client-name-changed schema, client-name-changed schema]
- name: an old side that no server would install has no witness
  before: {type: object, properties: {a: {type: string}, b: {type: array, uniqueItems: true, items: {type: string}}}}
  after: {type: object, properties: {b: {type: array, items: {type: string}}}}
  want: [field-removed .spec.a schema]
- name: nor has one whose rule does not compile
  before: {type: object, properties: {a: {type: string}, b: {type: string, x-kubernetes-validations: [{rule: self > 0}]}}}
  after: {type: object, properties: {b: {type: string}}}
  want: [field-removed .spec.a schema]
- name: nor if the new side has the same rule
  before: {type: object, properties: {a: {type: integer}, b: &uncompiled {type: string, x-kubernetes-validations: [{rule: self > 0}]}}}
  after: {type: object, properties: {a: {type: integer, maximum: 1}, b: *uncompiled}}
  want: [crd-invalid .spec.b, bound-tightened .spec.a schema]
- name: an old side without types is still compared
  before: {properties: {a: {type: string, pattern: '^(a|b)$'}}}
  after: {type: object, properties: {a: {type: string, pattern: '^a$'}}}
  want: [type-changed .spec schema, pattern-narrowed .spec.a schema]
- name: a keyword that nothing reasons about
  before: {type: object}
  after: {type: object, patternProperties: {'^a': {type: string}}}
  want: [crd-invalid .spec]
- name: a new preferred version lacks a stored field
  old: {versions: [*v1]}
  new: {versions: [*v1, {<<: *v2, schema: *short}]}
  want: [preferred-version-loses-data .b pruned]
- name: a new version that is not preferred lacks it
  old: {versions: [*v1]}
  new: {versions: [*v1, {<<: *v2, name: v2beta1, schema: *short}]}
  want: [versions-disagree .b]
- name: a webhook converts to the new preferred version
  old: {versions: [*v1]}
  new: {conversion: *webhook, versions: [*v1, {<<: *v2, schema: *short}]}
- name: the preferred version lacked the field before
  old: {versions: [*v1, {<<: *v2, schema: *short}]}
  new: {versions: [*v1, {<<: *v2, schema: *short}, {<<: *v2, name: v3, schema: *short}]}
- name: only storage gains a field, and not the preferred version
  old: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: *short}]}
  new: {versions: [*v1, {<<: *v2, schema: *short}]}
  want: [preferred-version-loses-data .b schema]
- name: the preferred version goes, and the next lacks a field
  old: {versions: [*v1, {<<: *v2, schema: *short}, {<<: *v2, name: v3, deprecated: true}]}
  new: {versions: [*v1, {<<: *v2, schema: *short}]}
  want: [deprecated-version-removed unserved, preferred-version-loses-data .b pruned]
- name: a new preferred version keeps no unknown fields
  old: {versions: [&open {<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}]}
  new: {versions: [*open, {<<: *v2, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object}}}}}]}
  want: [preferred-version-loses-data .a.* pruned]
- name: a new preferred version refuses stored objects
  old: {versions: [{<<: *v1, schema: *short}]}
  new: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: &strict {openAPIV3Schema: {type: object, properties: {a: {type: string, maxLength: 3}}}}}]}
  want: [versions-disagree .a]
- name: a new preferred version is laxer
  old: {versions: [{<<: *v1, schema: *strict}]}
  new: {versions: [{<<: *v1, schema: *strict}, {<<: *v2, schema: *short}]}
- name: only storage becomes laxer
  old: {versions: [{<<: *v1, schema: *strict}, {<<: *v2, schema: *strict}]}
  new: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: *strict}]}
  want: [versions-disagree .a]
- name: the preferred version gains a stored field, with a limit
  old: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: {openAPIV3Schema: {type: object}}}]}
  new: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: *strict}]}
  want: [versions-disagree .a]
- name: it gains the field without one
  old: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: {openAPIV3Schema: {type: object}}}]}
  new: {versions: [{<<: *v1, schema: *short}, {<<: *v2, schema: *short}]}
- name: a new preferred version lacks the status subresource
  old: {versions: [{<<: *v1, subresources: {status: {}}}]}
  new: {versions: [{<<: *v1, subresources: {status: {}}}, *v2]}
  want: [versions-disagree]
- name: an unserved version is cut
  old: {versions: [*v1, {<<: *v2, served: false}]}
  new: {versions: [*v1, {<<: *v2, served: false, schema: *short}]}
  want: [unserved-version-cut .b]
- name: of a field that no served version has
  old: {versions: [{<<: *v1, schema: *short}, {<<: *v2, served: false}]}
  new: {versions: [{<<: *v1, schema: *short}, {<<: *v2, served: false, schema: *short}]}
- name: an unserved storage version is cut behind a webhook
  old: {conversion: *webhook, versions: [{<<: *v1, served: false}, *v2]}
  new: {conversion: *webhook, versions: [{<<: *v1, served: false, schema: *short}, *v2]}
  want: [storage-changes-objects .b schema]
- name: or only tightened, which no read notices
  old: {conversion: *webhook, versions: [{<<: *v1, served: false, schema: *short}, *v2]}
  new: {conversion: *webhook, versions: [{<<: *v1, served: false, schema: *strict}, *v2]}
- name: storage moves to a version that was there
  old: {versions: [*v1, *v2]}
  new: {versions: [{<<: *v1, storage: false}, {<<: *v2, storage: true}]}
  want: [storage-version-moved]
- name: a rule that compiles on neither side leaves its neighbours decided
  before: {type: object, x-kubernetes-validations: [&undeclared {rule: has(self.missing) || size(self.a) < 9}], properties: {a: {type: string}}}
  after: {type: object, x-kubernetes-validations: [*undeclared, {rule: "!has(self.a) || size(self.a) < 5"}], properties: {a: {type: string}}}
  want: [crd-invalid .spec, cel-rule-tightened .spec schema]
- name: the new storage version empties the objects below additionalProperties
  old:
    versions:
    - {<<: *v1, schema: &keepsAll {openAPIV3Schema: {type: object, properties: {a: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}
    - {<<: *v2, served: false, schema: &keepsKeys {openAPIV3Schema: {type: object, properties: {a: {type: object, additionalProperties: true}}}}}
  new: {versions: [{<<: *v1, schema: *keepsAll, storage: false}, {<<: *v2, served: false, storage: true, schema: *keepsKeys}]}
  want: [storage-version-moved, storage-changes-objects .a.* pruned]
- name: it keeps them
  old: {versions: [{<<: *v1, schema: *keepsKeys}, {<<: *v2, served: false, schema: *keepsAll}]}
  new: {versions: [{<<: *v1, schema: *keepsKeys, storage: false}, {<<: *v2, served: false, storage: true, schema: *keepsAll}]}
  want: [storage-version-moved]
- name: the new storage version has an embedded resource
  old:
    versions:
    - {<<: *v1, schema: *keepsAll}
    - <<: *v2
      served: false
      schema: &embeds {openAPIV3Schema: {type: object, properties: {a: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}}}}
  new: {versions: [{<<: *v1, schema: *keepsAll, storage: false}, {<<: *v2, served: false, storage: true, schema: *embeds}]}
  want: [storage-version-moved, storage-changes-objects .a pruned]
- name: a version gains the default of storage below an enum
  old:
    versions:
    - {<<: *v1, served: false, schema: &fills {openAPIV3Schema: {type: object, properties: {a: {type: object, properties: {b: {type: string, default: x}}}}}}}
    - {<<: *v2, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, enum: [{}, {b: z}], properties: {b: {type: string}}}}}}}
  new:
    versions:
    - {<<: *v1, served: false, schema: *fills}
    - {<<: *v2, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, enum: [{}, {b: z}], properties: {b: {type: string, default: x}}}}}}}
  want: [default-changed .a.b rejected]
