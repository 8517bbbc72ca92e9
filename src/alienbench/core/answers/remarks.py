"""What the English prose `before` and `after` an answer says of it.

An explanation is full of "wrong", "not" and "or", and must not cost the answer that it explains.
So a phrase counts only as a whole clause, and "that" means the answer only in the next clause.
"""

import re

from alienbench.core.typography import plain

_FILLER = (
    "wait|hmm+|oh|oops|sorry|well|hold on|edit|please|actually|however|unfortunately|probably"
    r"|i think|on reflection|on second thoughts?|let me [\w-]+|still|just|only|quite|here"
    "|no(?=, (?!wait))"  # "No, it is fine" withdraws nothing
)
_WRONG = (
    "wrong|mistaken|incorrect|invalid|false|flawed|withdrawn|a mistake|an error|a draft|not right"
    r"|not correct|not it|not (?:my|the) (?:final )?answer|(?:refused|rejected)(?: at line \d+)?"
)
_FAILS = "does not (?:work|apply)|not applicable|cannot be right|(?:ignores|contradicts) .*probes"
_REGRET = "no|never mind|i made a mistake|i doubt (?:it|that)|i do not think that is right"
_UNDECIDED = "i (?:cannot (?:tell|decide)|do not know)(?: which(?: one)?)?|i am not sure which"
_GIVES_UP = "i give up|i cannot give an answer|one of these is right|i take (?:that|it) back"
_DISCARD = "withdraw|retract|take back|disregard|ignore|scratch|forget|discard|do not use"
_NAME = "answer|solution|block|draft|attempt|guess"
_SAY = "write|say|claim|submit|give|use"
_MAYBE = "maybe|perhaps|possibly|it (?:could|might|may) (?:also )?be"
_OTHERWISE = "or|otherwise|if not|if (?:that|it) (?:fails|does not)|it [a-z]+ also be"
_MANUAL = "(?:the|a) (?:manual|spec|textbook|standard|naive)"
_SHORT = {"can't": "cannot", "won't": "will not", "n't": " not", "'s": " is", "'d": " would"}

_IS_WRONG = f"(?:is|was|would be) (?:{_WRONG})|{_FAILS}"
_END_OF_CLAUSE = r"[!?;,:()\n—]|\.(?!\d)| - |\b(?:so|but|and|because|since|as|then)\b"
_NEAR = 300  # characters


def is_only_mentioned(before: str, after: str) -> bool:
    """Return whether an answer is denied or supposed: "I will not write X", "X does not apply"."""
    lead = _words(before[-_NEAR:])
    clause, sentence = (re.split(end, lead)[-1] for end in (_END_OF_CLAUSE, r"[.!?\n]|\bso\b"))
    return bool(
        _without_denial(lead) != lead
        or re.search(rf"\b(?:not|never|told|asked|tempted|whether|or|{_MAYBE})\b", clause)
        or re.match(r" *+(?:if|had|unless) (?!i |my )", sentence)
        or any(re.fullmatch(_IS_WRONG, each) for each in _clauses(after.partition("\n")[0])[:1])
    )


def is_an_aside(before: str) -> bool:
    """Return whether an answer is shown as an example, or as what the manual would give."""
    source = rf"(?:(?:going )?by |under |according to |if )?{_MANUAL}|for (?:comparison|reference)"
    claim = r"(?:(?!\b(?:but|so|real|actual)\b)[^.;\n])*\b(?:would \w+|gives)"
    aside = rf"(?:{source}){claim}|(?:by|under) {_MANUAL}|(?:example|usage)(?: \w+)?"
    return bool(re.search(rf"(?:^|[.:(\n]) *+(?:{aside})\W*+\Z", _words(before[-_NEAR:])))


def is_a_second_guess(before: str) -> bool:
    """Return whether an answer is offered beside the one before it, as after "or maybe"."""
    offer = rf"(?:{_OTHERWISE}|alternatively(?=,? (?:{_MAYBE})))(?:,? (?:{_MAYBE}|then))*+"
    return bool(re.search(rf"(?:^|[.,(\n]) *+{offer}\W*+\Z", _words(before[-_NEAR:])))


def takes_back(after: str) -> bool:
    """Return whether the next clause withdraws or hedges an answer: "Wait, that is wrong"."""
    words = _without_denial(_words(after[:_NEAR]))
    that = f"(?:that|this|it|which)(?: (?:{_NAME}))?"
    withdrawal = f"(?:{that} |i )?(?:{_IS_WRONG})|(?:i )?(?:{_DISCARD}) {that}|{_REGRET}"
    doubt = rf"{_UNDECIDED}|or(?: (?:{_MAYBE}).*| \S++(?: if)?)?"
    return bool(re.match(r" *+[?/]|[ ,(]*+(?:or|unless|if(?! i | my ))\b", words)) or (
        "best guess" not in words
        and any(re.fullmatch(f"{withdrawal}|{doubt}", each) for each in _clauses(words)[:1])
    )


def retracts(after: str, noun: str, contrary: str) -> bool:
    """Return whether any later clause names the answer and withdraws it, or says the contrary."""
    name = f"(?:{_NAME}|{noun})"
    answer = f"(?:(?:my|this) {name}(?: above)?|the {name} above|the above(?: {name})?)"
    by_name = f"{answer} (?:{_IS_WRONG})|(?:i )?(?:{_DISCARD}) {answer}|{_GIVES_UP}"
    return any(re.fullmatch(by_name, clause) for clause in _clauses(after)) or bool(
        re.search(rf"answer:\s*+(?:{_UNDECIDED}|unknown)|{contrary}", _asserted(after))
    )


def _without_denial(words: str) -> str:
    """Drop last words that disown what follows them, such as "I will not submit this:"."""
    denial = rf"not (?:{_SAY})(?: this)?|not my answer|following (?:{_IS_WRONG})|prompt says"
    example = r"(?:^|\n|here is )an? (?:wrong|incorrect) \w+(?: would be)?"
    return re.sub(rf"(?:\b(?:{denial})|{example}):\s*+\Z", "", words)


def _clauses(text: str) -> list[str]:
    """Cut prose into its clauses, without the words that add nothing."""
    text = re.sub(rf"\b(?:{_FILLER})\b|(?<=\bor),", " ", _asserted(text))
    return [" ".join(each.split()) for each in re.split(_END_OF_CLAUSE, text) if each.strip(" -#")]


def _asserted(text: str) -> str:
    """Drop the rest of a sentence after "if" or "the manual": it does not speak of this world."""
    return re.sub(rf"\b(if|unless|otherwise|without|{_MANUAL})\b[^.!?\n]*+", r"\1", _words(text))


def _words(text: str) -> str:
    """Return prose in lower case, without emphasis or contractions. `OR(` does not become "or"."""
    text = re.sub(r"[*`$\"“”]", "", plain(text).replace("OR(", "OR_(")).lower()
    return re.sub("|".join(_SHORT), lambda short: _SHORT[short[0]], text)
