"""What a column's name says of it, whatever its case and punctuation."""

import re

WHO = re.compile(
    r"(?:subject|subj|patient|participant|person|user|customer|client|employee|member|student|speaker|household|"
    r"animal|donor|account|respondent|sample|specimen) ?(?:id|no|nr|num|number|code|name)?"
)
SUBJECT = re.compile(rf"{WHO.pattern}|(?:.* )?(?:i ?d|identifier|uuid|guid)(?: no)?|id .*|[psu]id")
ROW = re.compile(
    r"(?:row|record|case|obs|observation|serial|index|entry) ?(?:id|index|names?|no|nr|num|number)?|"
    r"idx|ix|key|unnamed \d+|s n|(?:s[lr]?|seq|lfd)? ?n[or]"
)
IDENTIFIER = re.compile(f"{SUBJECT.pattern}|{ROW.pattern}")
SERIAL = re.compile(r".*(?: no|nr|num|number|code|key)")
MEASURE = re.compile(r"(?:.* )?(?:age|year|month|week|day|hour|time|dose)s?(?: .*)?")


def is_named(name: object, kind: re.Pattern[str]) -> bool:
    """The patterns see plain words: `Row_No.`, `rowNo` and `[Row #]` are all "row no"."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold()
    text = re.sub(r"#|№|\bn\.?[°º]", " no ", text)
    words = re.findall(r"[^\W_]+|%", text)
    return bool(kind.fullmatch(" ".join(words)))
