"""The task bank. Seeds draw from it by position, so any change of order changes every world."""

from alienbench.worlds.aliencode.tasks.bank import (
    brief_changes,
    brief_lists,
    brief_numbers,
    brief_ratios,
    brief_strings,
    grid_stages,
    list_algorithms,
    list_scans,
    list_stages,
    list_steps,
    nested_algorithms,
    nested_steps,
    number_algorithms,
    number_steps,
    record_stages,
    search_stages,
    short_lists,
    short_mixes,
    short_numbers,
    short_strings,
    string_algorithms,
    string_rewrites,
    string_steps,
    text_stages,
    word_stages,
)
from alienbench.worlds.aliencode.tasks.bank.template import FunctionTemplate

FUNCTIONS: tuple[FunctionTemplate, ...] = (
    *number_steps.TEMPLATES,
    *list_steps.TEMPLATES,
    *nested_steps.TEMPLATES,
    *string_steps.TEMPLATES,
    *number_algorithms.TEMPLATES,
    *list_scans.TEMPLATES,
    *list_algorithms.TEMPLATES,
    *nested_algorithms.TEMPLATES,
    *string_algorithms.TEMPLATES,
    *string_rewrites.TEMPLATES,
    *list_stages.TEMPLATES,
    *search_stages.TEMPLATES,
    *grid_stages.TEMPLATES,
    *record_stages.TEMPLATES,
    *word_stages.TEMPLATES,
    *text_stages.TEMPLATES,
    *brief_numbers.TEMPLATES,
    *brief_ratios.TEMPLATES,
    *brief_lists.TEMPLATES,
    *brief_changes.TEMPLATES,
    *brief_strings.TEMPLATES,
)

# These keep to the short manual.
SHORT_FUNCTIONS: tuple[FunctionTemplate, ...] = (
    *short_numbers.TEMPLATES,
    *short_lists.TEMPLATES,
    *short_strings.TEMPLATES,
    *short_mixes.TEMPLATES,
)
