"""What the prose around an answer says of it. The phrases are English, and narrow on purpose:
an explanation is full of "wrong", "not" and "or", and must not cost the answer that it explains.

`before` and `after` are the prose between an answer and its neighbours.
"""

import re
from functools import cache

from alienbench.core.typography import plain

_NEAR = 300  # characters
_MARKUP = re.compile(r"[*`_$\"“”]")

# A claim that goes on, as in "wrong by the manual" or "wrong, but", is about something else.
_END = (
    r"(?: (?:here|now|too|either|though|anyway|after all|at all))?"
    r"(?= ?(?:[.!;:)\n—]|- |$|,(?! (?:but|yet|only)\b))| (?:because|since|as|and|so)\b"
    r"|, but i (?:have no|can ?not|do not know))"
)
_REALLY = r"(?:(?:actually|clearly|also|still|all|simply|in fact|probably) )?"
_IS_WRONG = (
    rf"(?:(?:is|was|'s|would be|must be|turns out to be) {_REALLY}"
    r"(?:wrong|mistaken|incorrect|invalid|false|flawed|withdrawn|retracted|an? (?:mistake|error)"
    r"|(?:only|just) an? (?:draft|example)|not (?:quite )?(?:right|correct|valid|it|the case)"
    r"|(?:not|no longer) (?:my|the) (?:final |real )?answer|what i would \w+ if [^.\n]{0,80})"
    r"|(?:does|will|would|can) ?not (?:apply|be right)|(?<!it )(?:(?:does|will) not work|fails)"
    r"|(?:ignores|contradicts) (?:the|my) probes)"
)
_UNDECIDED = (
    r"(?:i )?(?:really |still )?(?:(?:can ?not|could not|am unable to) "
    r"(?:tell|decide|say|answer|(?:solve|determine) (?:it|this))"
    r"|do not know|have no answer|give up|(?:am )?not sure(?= which))"
    r"(?: which(?: one)?(?: is right)?)?"
)
_FILLER = (
    r"(?:(?:wait|hmm+|oh|oops|sorry|no|actually|but|however|well|hold on|edit|correction"
    r"|unfortunately|on reflection|on second thoughts?|i (?:now )?(?:think|see|realize)"
    r"|let me \w++)\b\W*+){0,4}"
)
_MAYBE = r"(?:maybe|perhaps|possibly|(?:it |the \w+ )?(?:could|might|may) (?:also |well |just )?be)"
_IF_NOT = r"(?:otherwise|if not|failing that|if (?:that|this|it) (?:fails|is|does)[^.\n]{0,30})"
_NAMES = "(?:answer|solution|block|draft|attempt|guess)"
_CLAUSE = r"(?:^|[.!?;,:(\n—]|- |\b(?:so|but|and)\b) ?"

# After an answer: "Wait, that is wrong."
_TAKES_BACK = re.compile(
    rf"\W*+{_FILLER}(?:(?:(?:that|this|it|which)(?: {_NAMES})? ?)?{_IS_WRONG}|{_UNDECIDED}"
    r"|i (?:was wrong|was mistaken|made an? (?:mistake|error))|never ?mind|just kidding"
    r"|i (?:doubt|no longer believe|do not think) (?:it|that|this)(?: is (?:right|correct))?"
    rf"|not (?:really|so|true|applicable|my answer)|n/a|wrong|wait\W++no|no\W++wait){_END}"
    r"|\W*+(?:(?:hmm+|wait|actually|on second thoughts?)\W++)?no(?:[.!:)]|\s*+$)"
)
# After an answer: "(or 8)", ", unless ..."
_HEDGES = re.compile(
    r"[ \t]*+(?:\?|/ ?\w)|[ ,(]*+(?:unless|(?:only )?if(?! (?:i|my)\b))\b"
    rf"|\W*+(?:or(?:,? {_MAYBE}|\s++(?!in\b|more\b|equivalently|put\b|intro|elim|is\b|rule)|$)"
    rf"|(?:alternatively,? |(?:but|though|although) ){_MAYBE} \S++{_END}"
    rf"|(?:it )?(?:could|might|may) also be \S++{_END})"
)
# Before an answer: "Or maybe:"
_OFFERS_ANOTHER = re.compile(
    rf"{_CLAUSE}(?:(?:or(?: else)?|{_IF_NOT})(?:,? (?:{_MAYBE}|then|it is|this))*+"
    rf"|alternatively,? {_MAYBE}|(?:it )?(?:could|might|may) also be)\W*+$"
)
# Before an answer: "This is not my answer:"
_DISOWNS = re.compile(
    r"(?:\b(?:not|never) (?:going to )?(?:write|say|claim|answer|submit|give|use|conclude)"
    r"(?: this)?"
    r"|(?:not|never) (?:my|the) (?:final )?answer(?: is)?|(?:answer|output|literal|it) is not"
    rf"|(?:following|below) {_IS_WRONG}|would be wrong(?: to \w+)?"
    rf"|{_CLAUSE}(?:an? |my earlier )?(?:wrong|incorrect) (?:{_NAMES}|version)"
    r"(?: would be| was)?):? *+\n*+$"
)
# Before an answer, on its line: "I was told to write", "If no proof exists,"
_SUPPOSES = re.compile(
    r"(?:(?:\b(?:not|never|would|could|might|maybe|perhaps|told|asked|tempted|whether|than"
    r"|thought|wrote|instead of)\b(?:(?!\b(?:so|thus|hence|therefore|but|and)\b)[\w ])*+"
    r"|\b(?:says|said):?|\bor|\b(?:maybe|perhaps|possibly)[,:]"
    r"|(?:^|[.!?\n(] ?)(?:if(?! (?:i|my)\b)|had|unless|suppose)\b(?:(?!\bso\b)[^.!?\n])*+) *+)\Z"
)
# Before an answer: "The manual would give:"
_IS_AN_ASIDE = re.compile(
    r"(?:^|[.!?\n(] ?)(?:(?:for comparison|(?:by|under|per|using) the manual|the manual|a naive)\b"
    r"(?:(?!\b(?:but|so|real|actual)\b)[^.;\n]){0,60}\bwould (?:have )?\w+"
    r"|(?:an? )?(?:example|sample|usage)(?: \w+)?)\W*+$"
)
# English, a heading or a rule. A line that starts with "Error" may be a predicted output.
_SENTENCE = re.compile(
    r"(?!Error\b)(?:(?=(?:\S++\s++){2})(?=.*\b(?i:the|is|and|are|of|to|that|this|it|as|my|so|with)\b)"
    r"|.*\b[A-Za-z][a-z]++[.:!][*)]*+$|\W*+(?i:or)\b|-{3}|#++ )"
)


def denies(before: str, after: str) -> bool:
    """Tell whether an answer is only spoken of: "I will not write X", "X does not apply"."""
    lead = _words(before[-_NEAR:])
    same_line = _words(after[:_NEAR]).partition("\n")[0]
    return bool(_DISOWNS.search(lead) or _SUPPOSES.search(lead) or _TAKES_BACK.match(same_line))


def is_an_aside(before: str) -> bool:
    """Tell whether an answer is shown as an example, or as what the manual would give."""
    return bool(_IS_AN_ASIDE.search(_words(before[-_NEAR:])))


def offers_another(before: str) -> bool:
    """Tell whether an answer is a second guess, as after "or maybe"."""
    return bool(_OFFERS_ANOTHER.search(_words(before[-_NEAR:])))


def hedges(after: str) -> bool:
    """Tell whether the next words name another answer, or set a condition."""
    return bool(_HEDGES.match(_words(after[:_NEAR].replace("OR_", "OR rule "))))


def takes_back(after: str) -> bool:
    """Tell whether the next words withdraw an answer. Later, "that" means something else."""
    return bool(_TAKES_BACK.match(_words(after[:_NEAR])))


def retracts(after: str, noun: str, contrary: str) -> bool:
    """Tell whether any later clause names the answer and withdraws it, or says the contrary."""
    return bool(_retraction(noun, contrary).search(_words(after)))


@cache
def _retraction(noun: str, contrary: str) -> re.Pattern[str]:
    name = rf"(?:{_NAMES}|{noun})"
    answer = rf"(?:(?:my|this) {name}(?: above)?|the (?:{name} above|above(?: {name})?))"
    return re.compile(
        rf"{_CLAUSE}(?:{answer} {_IS_WRONG}"
        rf"|(?:my |the )?(?:final )?answer(?: is|:)\s*+(?:{_UNDECIDED}|unknown|none)"
        r"|(?:please |i )?(?:withdraw|retract|take back|disregard|ignore|scratch|forget|discard) "
        rf"(?:that|this|it|{answer}|(?:that|the) {name})|i take (?:that|it) back"
        rf"|(?:ignore|disregard) my previous {name}|i (?:give up|can ?not give an answer)"
        r"|one of (?:these|them|the two)(?: two)? (?:is|must be|should be) (?:right|correct)"
        rf"|{contrary}){_END}"
    )


@cache
def announcement(noun: str) -> re.Pattern[str]:
    """Return the pattern for words such as "My final answer:", which say that an answer follows."""
    final = "(?:final|corrected|revised|fixed)"
    return re.compile(
        r"(?:^|(?<=[.!?,;:—] ))[ *#>]{0,9}+"
        r"(?:(?:so|thus|hence|therefore|i think|i now think|here is|here's|my|the) ){0,3}\**+(?:"
        rf"(?:(?:(?:{final}|correct|real|actual) )?answer"
        rf"|(?:{final}|correct|real) (?:{noun}|one|version))"
        r"\**+(?:(?: is| should be)?\**+[:\uff1a]| is\b| should be\b| follows[.:]|$)"
        rf"|(?:{final}|correction|on second thoughts?|actually|instead|it should be)"
        r"\**+[:\uff1a](?=[* ]*+$))\**+",
        re.IGNORECASE | re.MULTILINE,
    )


def until_remarks(text: str) -> tuple[str, str]:
    """Cut a text before the first line of English that follows its first line."""
    lines = text.strip().split("\n")
    end = next((n for n in range(1, len(lines)) if is_a_sentence(lines[n])), len(lines))
    return "\n".join(lines[:end]), "\n".join(["", *lines[end:]])


def is_a_sentence(line: str) -> bool:
    return bool(_SENTENCE.match(line[:_NEAR].strip()))


def _words(text: str) -> str:
    """Write prose in one way: lower case, with no emphasis and few contractions."""
    text = _MARKUP.sub("", plain(text)).lower()
    return text.replace("can't", "cannot").replace("won't", "will not").replace("n't", " not")
