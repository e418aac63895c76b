"""Which facts share a document, over many random histories."""

import random
from collections import Counter

import pytest

from explorer.publishing import packing
from explorer.survey import Fact, FactDocument


def topic_of(texts, stored):
    source = FactDocument("survey:x", "X", "knowledge:x", tuple(Fact(text, 0.5) for text in texts))
    return packing.Topic("x", source, {name: [*map(packing.key_of, held)] for name, held in stored.items()})


def steps_of(topic):
    """As a run takes them: the imports, then the deletions."""
    sent = {name: [fact.text for fact in facts] for name, facts in topic.documents()}
    return [*sent.items(), *((name, None) for name in topic.broken if name not in sent)]


def apply(stored, steps):
    return {name: held for name, held in (stored | dict(steps)).items() if held is not None}


def held(stored):
    return Counter(text for texts in stored.values() for text in texts)


@pytest.mark.parametrize("seed", range(20))
def test_any_history_of_commits_caps_and_kills_ends_with_each_fact_once(seed):
    chance = random.Random(seed)
    texts, stored = [f"fact {n}" for n in range(chance.randrange(150))], {}
    for commit in range(60):
        share = chance.choice([0, 0.02, 0.02, 0.1, 0.6])
        texts = [text for text in texts if chance.random() >= share]
        texts += [f"fact {chance.randrange(400)}" for _ in range(chance.choice([0, 1, 3, 30]))]
        texts = list(dict.fromkeys(texts))
        topic, kind = topic_of(texts, stored), chance.choice(["whole", "whole", "killed", "capped", "purged"])
        if kind in ("capped", "purged"):
            packing.hold_back([topic], cap := chance.choice([0, 1, 5, 40]), purge=kind == "purged")
        steps = steps_of(topic)
        assert topic.cost == sum(len(facts or ()) for _, facts in steps)
        assert all(0 < len(facts) <= packing.FACTS_PER_DOCUMENT for _, facts in steps if facts is not None)
        before, stored = stored, apply(stored, steps[: chance.randint(0, len(steps))] if kind == "killed" else steps)

        if kind == "whole":
            assert held(stored) == Counter(texts), commit
            assert len(stored) <= packing.max_documents(len(texts))
            assert steps_of(topic_of(texts, stored)) == []
        elif kind == "capped":
            assert topic.cost <= cap and (cap or not steps)
            assert held(before).keys() & texts <= held(stored).keys()
        elif kind == "purged":
            assert topic.cost <= cap and held(stored).keys() <= set(texts)


def test_a_fact_that_changes_at_every_commit_soon_costs_only_itself():
    stored, costs = {}, []
    for commit in range(5):
        topic = topic_of([f"{commit} commits", *(f"fact {n}" for n in range(99))], stored)
        costs.append(topic.cost)
        stored = apply(stored, steps_of(topic))
    assert costs == [100, 24, 1, 1, 1]
