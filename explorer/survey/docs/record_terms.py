"""The words of decision records, in the languages that their usual templates have been translated into."""

import re


def _any(*words: str) -> re.Pattern[str]:
    return re.compile("|".join(words), re.IGNORECASE)


# The names of sections and fields.
STATUS = _any("status|state|statut|état|estado|estatus|stato|situação|статус|durum|ステータス|状態|状况|状态|狀態|상태")
DATE = _any("date|start date|created|datum|fecha|data|дата|tarih|日付|日期|날짜")
DECISION = _any(
    r"decisions?\b(?! (?:drivers|makers|criteria|date|record))|outcome|chosen|resolution",
    r"entscheidung\b|ergebnis|décision|decisión|decisione|decisão|besluit|beslissing|beslut|decyzja|karar",
    "решение|рішення",
    "決定(?!要因|者)|决定|决策(?!驱动|者)|決策|意思決定|結論|结论|결정",
)
PROPOSAL = _any("proposal|proposed|summary|abstract|propuesta|proposition|vorschlag|提案|概要|摘要")
REASON = _any(
    "rationale|context|motivation|problem|why|background|kontext|kontekst|hintergrund|begründung|contest?o|motiva",
    "контекст|проблема|bağlam|背景|コンテキスト|コンテクスト|文脈|理由|上下文|배경|맥락|컨텍스트",
)

# What a status says.
SUPERSEDED = _any(
    "super[sc]eded|replaced|ersetzt|abgelöst|remplacée?|reemplazad|sustituid|substituíd|sostituit|vervangen",
    "замен[её]н|置き?換え?済|已被?(?:取代|替代)|대체됨",
)
RETIRED = _any("deprecated|obsol|veraltet|dépréci|устарел|廃止|非推奨|废弃|弃用|廢棄|폐기")
UNDECIDED = _any(
    "propos|draft|reject|withdrawn|declined|on hold|pending|vorgeschlagen|abgelehnt|entwurf|rejet|propuest|rechaz",
    "rejeit|предлож|отклон|提案|却下|草案|提议|拒绝|제안|거부",
)

# How one record speaks of another. The first that fits counts: whether it amends, and whether it is the older one.
RELATIONS = (
    (_any(r"(?:amended|extended|clarified|(?:partial|part)ly \w+ed|\w+ed in part)[ _-]by|ergänzt durch"), True, True),
    (_any(r"\b(?:amends|extends|clarifies|(?:partial|part)ly \w+es|ergänzt)\b|一部"), True, False),
    (
        _any(
            r"(?:super[sc]eded|replaced|obsoleted|deprecated)[ _-](?:by|with|in favou?r)|sostituit. da",
            r"(?:ersetzt|abgelöst) (?:durch|von)|remplacée? par|(?:reemplazad|sustituid|substituíd)[oa] p",
            "vervangen door|замен[её]н|(?:に|で|により|によって) ?置き?換|被.{0,80}(?:取代|替代)|대체됨",
        ),
        False,
        True,
    ),
    (
        _any(
            r"\b(?:super[sc]edes|replaces|obsoletes|ersetzt|remplace|reemplaza|sustituye|substitui|sostituisce)\b",
            "vervangt|заменяет|を ?置き?換|取代|替代|대체",
        ),
        False,
        False,
    ),
)
