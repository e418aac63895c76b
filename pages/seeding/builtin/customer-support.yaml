version: "1"
name: Customer support
description: Known problems, answers that worked, policies and what customers ask for, kept current from tickets.

variables:
  project:
    description: The product's name

bank:
  retain_mission: >-
    Keep each problem that a customer reports, what solved it and what did not, what was promised and by when, and any
    policy that was applied. Never keep a password, a card number or the number of an identity document.
  entity_labels:
    - key: support
      description: What the fact is about. Greetings and small talk have none.
      type: multi-values
      tag: true
      values:
        - {value: problem, description: "A fault in the product, its symptoms, a workaround or a fix."}
        - {value: question, description: "Something that a customer asked how to do, and the answer."}
        - {value: policy, description: "A rule on refunds, billing, accounts or data."}
        - {value: escalation, description: "When a case is handed on, and to which team."}
        - {value: request, description: "A feature or change that a customer wants."}

directives:
  - name: One customer's details stay with that customer
    content: On a page, describe problems and answers without naming a customer or quoting their personal details.
    priority: 10
  - name: An exception is not a policy
    content: Present something as policy only if a memory calls it that. Mark a one-off favour as an exception.

x-scope: &scope
  fact_types: [world, experience, observation]

pages:
  - name: Known problems
    question: >-
      Which problems with {{ project }} are open or were fixed lately? For each, give the symptoms in customers' own
      words, the workaround and the state of the fix.
    tags: ["support:problem"]
    trigger: *scope
  - name: Common questions
    question: What do customers ask most about {{ project }}, and which answer settled each question?
    tags: ["support:question"]
    trigger: *scope
  - name: Feature requests
    question: What do customers want from {{ project }} that it lacks, and what are they trying to get done?
    tags: ["support:request"]
    trigger: {<<: *scope, refresh_cron: "0 6 * * 1"}
  - folder: Handling a case
    pages:
      - name: Policies
        question: Which rules on refunds, billing, accounts and data apply to {{ project }}, and since when?
        tags: ["support:policy"]
        trigger: *scope
      - name: Escalation
        question: Which cases about {{ project }} are handed on, to which team, and with what information?
        tags: ["support:escalation"]
        trigger: *scope
