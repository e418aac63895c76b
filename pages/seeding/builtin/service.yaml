version: "1"
name: Service with runbooks
description: How a running service is built, configured and watched, with runbooks that learn from each incident.

variables:
  project:
    description: The service's name

bank:
  retain_mission: >-
    Keep what someone on call would need: how the service is laid out, what it depends on, its settings and limits,
    the exact commands that deploy or repair it, and the cause and cure of each incident. Never keep a secret's value.
  entity_labels:
    - key: ops
      description: What the fact says about running the service. Passing detail has none.
      type: multi-values
      tag: true
      values:
        - {value: architecture, description: "A part of the service, a data store, or another system that it calls."}
        - {value: config, description: "A setting, flag, limit or environment, and what it is set to."}
        - {value: monitoring, description: "A metric, alert, dashboard or service level."}
        - {value: deploy, description: "A step in releasing, migrating or rolling back."}
        - {value: recovery, description: "A backup, a restore or a failover."}
        - {value: incident, description: "An outage or degradation, its cause, or what ended it."}

directives:
  - name: Commands are quoted exactly
    content: >-
      Give a command, host or threshold only as a memory states it. Where a step is not known, say so instead of
      supplying a likely one.

x-scope: &scope
  fact_types: [world, experience, observation]

pages:
  - name: On call
    question: Where should someone on call for {{ project }} look first?
    trigger: {refresh_after_consolidation: false}
    text: |
      # On call for {{ project }}

      | When | Read |
      |---|---|
      | An alert fires | [[page:monitoring]], then [[page:triage]] |
      | A release went wrong | [[page:rollback]] |
      | Data is lost or damaged | [[page:restore]] |
      | It looks familiar | [[page:incidents]] |

      This page is yours to edit. Hindsight keeps the others current.
  - name: Architecture
    question: >-
      What is {{ project }} made of, where does it keep its data, and which systems does it call or serve? Say what
      happens to it when each of those is down.
    tags: ["ops:architecture"]
    trigger: *scope
  - name: Configuration
    question: Which settings, flags and limits does {{ project }} have, and how do they differ between environments?
    tags: ["ops:config"]
    trigger: *scope
  - name: Alerts and service levels
    id: monitoring
    question: What does {{ project }} promise, how is that measured, and what does each alert mean?
    tags: ["ops:monitoring"]
    trigger: *scope
  - name: Past incidents
    id: incidents
    question: >-
      Which incidents has {{ project }} had? For each, newest first, give the date, the symptoms, the cause, the cure
      and any follow-up that is still open.
    tags: ["ops:incident"]
    trigger: *scope
  - folder: Runbooks
    pages:
      - name: Deploy
        question: What are the steps to deploy {{ project }}, in order, and how is each one checked?
        tags: ["ops:deploy"]
        trigger: *scope
      - name: Roll back
        id: rollback
        question: How is a release of {{ project }} rolled back, and which changes cannot be undone that way?
        tags: ["ops:deploy"]
        trigger: *scope
      - name: Triage an outage
        id: triage
        question: When {{ project }} is down or slow, which checks have found the cause before, quickest first?
        tags: ["ops:incident"]
        trigger: *scope
      - name: Restore data
        id: restore
        question: Where are the backups of {{ project }}, how is one restored, and when was that last tried?
        tags: ["ops:recovery"]
        trigger: *scope
