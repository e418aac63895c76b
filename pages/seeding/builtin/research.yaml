version: "1"
name: Research
description: Findings tied to their sources, with experiments, disagreements and the questions that are still open.

variables:
  project:
    description: The subject of the research

bank:
  retain_mission: >-
    Keep each claim together with its source, date and evidence. Keep the set-up and numbers of each experiment, also
    of those that failed. Tell a measured result from a guess.
  disposition_skepticism: 4
  entity_labels:
    - key: research
      description: The fact's role in the research. Logistics have none.
      type: multi-values
      tag: true
      values:
        - {value: finding, description: "A claim that has evidence for or against it."}
        - {value: source, description: "A paper, data set or other source, and how far it can be trusted."}
        - {value: experiment, description: "Something that was tried, how, and with what result."}
        - {value: question, description: "A hypothesis, or a question without an answer yet."}
        - {value: term, description: "The meaning of a term or a measure."}

directives:
  - name: Every claim has its source
    content: Give the source beside each claim. Where sources disagree, give both sides instead of a blend.

x-scope: &scope
  fact_types: [world, experience, observation]

pages:
  - name: Findings
    question: What is known about {{ project }} so far? Put the best supported first, each with its evidence.
    tags: ["research:finding"]
    trigger: *scope
  - name: Open questions
    question: What is still unknown about {{ project }}, and what would settle each question?
    tags: ["research:question"]
    trigger: *scope
  - name: Glossary
    question: Which terms and measures does the work on {{ project }} use, and what does each mean?
    tags: ["research:term"]
    trigger: *scope
  - folder: Evidence
    pages:
      - name: Sources
        question: Which sources on {{ project }} have been read, what does each add, and what are its weaknesses?
        tags: ["research:source"]
        trigger: *scope
      - name: Experiments
        question: What has been tried on {{ project }}? Give each set-up and its numbers, including the dead ends.
        tags: ["research:experiment"]
        trigger: *scope
      - name: Disagreements
        question: Where do sources or results on {{ project }} contradict each other, and what might explain it?
        tags: ["research:finding"]
        trigger: *scope
