import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard import markdown
from dashboard.git.snapshot import Snapshot
from explorer.agents import claims
from explorer.agents.findings import AgentFindings, AgentTask
from explorer.agents.runners.answers import PAGES, answers_in
from explorer.runs import drafts
from tests.explorer.repos import SHOP, Repo
from tests.explorer.scripted import claim

MONEY = "shop/money.py"
TRUE = claim("Amounts are cents.", MONEY, (4, 5), "whole cents")


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    files = {**SHOP, "settings.py": 'HOST = "localhost:8000"\n', ".env": "KEY=dummy\n"}
    with Snapshot(Repo(tmp_path_factory.mktemp("claims") / "shop", files).path) as snapshot:
        yield snapshot


def cited(checked):
    return [str(item.citation) for item in checked.evidence]


@pytest.mark.parametrize(
    ("reported", "reason"),
    [
        (claim("No such file.", "shop/missing.py", quote="x"), "path"),
        (claim("A file that was left out.", ".env", quote="KEY"), "path"),
        (claim("A path that leaves.", "../shop/README.md", quote="Shop"), "path"),
        (claim("Line 900.", MONEY, (900, 900), "whole cents"), "lines"),
        (claim("Backwards.", MONEY, (5, 4), "whole cents"), "lines"),
        (claim("Misquoted.", MONEY, (4, 5), "whole dollars"), "quotation"),
        (claim("Unquoted.", MONEY, (4, 5)), "evidence"),
        (claim("No such commit.", commit="0123456789ab", quote="cents"), "commit"),
        (claim("See also `shop/money.py:900`.", MONEY, (4, 5), "whole cents"), "lines"),
        (claim("Cents. <tool_call>read</tool_call>", MONEY, (4, 5), "whole cents"), "markup"),
        (claim("Cents.<|im_end|>", MONEY, (4, 5), "whole cents"), "markup"),
        ({**TRUE, "evidence": [*TRUE["evidence"], {"path": "no.py", "start_line": 1, "quote": "x"}]}, "path"),
        ({**TRUE, "evidence": []}, "evidence"),
        ({**TRUE, "page": "secrets"}, "form"),
        ({**TRUE, "text": "long " * 1000}, "form"),
        ("a sentence", "form"),
    ],
)
def test_a_false_claim_is_dropped_with_its_reason(snapshot, reported, reason):
    with pytest.raises(claims.ClaimDropped) as dropped:
        claims.checked(snapshot, reported)
    assert dropped.value.reason == reason


def test_a_true_claim_is_kept_however_its_evidence_is_spelt(snapshot):
    assert cited(claims.checked(snapshot, claim("x", f"/export/{MONEY}", (4, 5), "whole\ncents"), "/export")) == [
        "shop/money.py:4-5"
    ]
    assert cited(claims.checked(snapshot, claim("x", MONEY, (4, 4), "whole cents"))) == ["shop/money.py:4-5"]
    by_commit = claim("x", commit=snapshot.commit.upper(), quote="lost a cent")
    assert cited(claims.checked(snapshot, by_commit)) == [snapshot.commit[:8]]
    assert claims.checked(snapshot, claim("It listens on `localhost:8000`.", "settings.py", quote="HOST"))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from([MONEY, "cents", *PAGES]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)
evidence = st.dictionaries(st.sampled_from(["path", "start_line", "end_line", "commit", "quote"]), json_values)


@given(st.lists(evidence | json_values, max_size=3), json_values)
def test_whatever_a_model_sends_is_kept_or_dropped_and_never_crashes(snapshot, grounds, title):
    try:
        kept = claims.checked(snapshot, {**TRUE, "title": title or "", "evidence": grounds})
    except claims.ClaimDropped as dropped:
        assert dropped.reason in claims.DROP_REASONS
    else:
        assert claims.Claim.load(kept.dump()) == kept


@given(st.text(st.sampled_from('{}[]":, \\') | st.characters(), max_size=40))
def test_a_report_is_found_after_any_prose(prose):
    assert answers_in(prose + '\n{"claims": [1], "finished": true}')[-1].claims == [1]


pieces = st.sampled_from(
    ["[a](http://x.test)", "![i](x)", "<b>", "[[page:kp-1]]", "`", "\n# ", "**", " ", "\0", "word"]
) | st.sampled_from([" HTTPS://x.test", " mailto:a@x.test", "\\"])


@given(st.lists(pieces, max_size=6).map("".join), st.lists(pieces, max_size=8).map("".join))
def test_a_models_words_stay_text_on_the_page(snapshot, title, text):
    kept = claims.checked(snapshot, {**TRUE, "title": title, "text": f"x{text}"})
    html = markdown.render(drafts._with_claims("Opening.\n\n## Parts\n", [kept]), page_link=lambda _: ("n", "/")).html
    assert html.count("<li") == 1 and html.count("<h2") == 2
    assert "<img" not in html and "<b>" not in html and "href" not in html.partition("<li")[2].partition("</li>")[0]
    assert "<code>shop/money.py:4-5</code>" in html


def test_claims_follow_their_lines_and_are_withdrawn_when_those_change(shop):
    findings = AgentFindings()
    with Snapshot(shop.path) as first:
        findings.carry_to(first)
        findings.add(claims.checked(first, TRUE))
        findings.add(claims.checked(first, claim("Orders come from baskets.", "shop/orders.py", (6, 7), "basket")))
        findings.finish(AgentTask(PAGES))
        assert findings.tasks(first) == []
    orders = SHOP["shop/orders.py"].replace("into an order", "into a quote")
    shop.commit({MONEY: "# new\n# lines\n" + SHOP[MONEY], "shop/orders.py": orders})

    findings = AgentFindings.load(findings.dump())
    with Snapshot(shop.path) as second:
        findings.carry_to(second)
        assert findings.tasks(second) == [AgentTask(PAGES, first.commit, (MONEY, "shop/orders.py"))]
    assert [cited(each) for each in findings.claims] == [["shop/money.py:6-7"]]
    assert [each.text for each in findings.outdated] == ["Orders come from baskets."]

    with Snapshot(shop.path, exclude=["shop/"]) as narrowed:
        findings.carry_to(narrowed)
    assert findings.claims == findings.outdated == []
