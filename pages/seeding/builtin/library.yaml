version: "1"
name: Library
description: A package that others depend on, with its public API, promises, pitfalls and release steps.

variables:
  project:
    description: The library's name

bank:
  retain_mission: >-
    Keep what the library promises to its users and why: public names and their behaviour, supported versions,
    deprecations, breaking changes, the mistakes that users make with it, and how a release is cut.
  entity_labels:
    - key: library
      description: What the fact says about the library. Passing detail has none.
      type: multi-values
      tag: true
      values:
        - {value: api, description: "A public function, type or option, and how it behaves."}
        - {value: design, description: "A principle, or a proposal that was accepted or turned down, with the reason."}
        - {value: compatibility, description: "A supported version or platform, a deprecation or a breaking change."}
        - {value: pitfall, description: "A known bug or limit, or a mistake that users make, and the way round it."}
        - {value: release, description: "A step or rule in testing, versioning or publishing."}

directives:
  - name: Name the version
    content: Where behaviour changed between versions, say from which version each statement holds.

x-scope: &scope
  fact_types: [world, experience, observation]

pages:
  - folder: For users
    pages:
      - name: Public API
        question: Which names does {{ project }} offer to its users, and what does each take, return and raise?
        tags: ["library:api"]
        trigger: *scope
      - name: Pitfalls
        question: What goes wrong for users of {{ project }}, and what should they do instead?
        tags: ["library:pitfall"]
        trigger: *scope
      - name: Upgrading
        question: >-
          What has {{ project }} deprecated, removed or changed, version by version, and what must a user change?
        tags: ["library:compatibility"]
        trigger: *scope
  - folder: For maintainers
    pages:
      - name: Design principles
        question: What is {{ project }} meant to do and not to do? Include the proposals that were turned down, and why.
        tags: ["library:design"]
        trigger: *scope
      - name: Compatibility promises
        question: Which versions and platforms does {{ project }} support, and what counts as a breaking change?
        tags: ["library:compatibility"]
        trigger: *scope
      - name: Cutting a release
        question: What are the steps to test, number and publish a release of {{ project }}, in order?
        tags: ["library:release"]
        trigger: *scope
