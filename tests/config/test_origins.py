"""Expanded text leads back to the character to edit."""

import pytest

from condorlint.config.knobs import Provider
from tests.loading import config_of


def trail(config, name, word):
    value = config.value(name)
    start = value.text.index(word)
    return [(span.line, span.column, span.text) for span in value.origin(start, start + len(word)).trail]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A = x word\n", [(1, 7, "word")]),
        ("A = x \\\n  # note \\\n   word\n", [(3, 4, "word")]),
        ("A @=end\n  x\n\n  y word\n@end\n", [(4, 5, "word")]),
        ("A = x $(B)\nB = ($(C))\nC = word\n", [(1, 7, "$(B)"), (2, 6, "$(C)"), (3, 5, "word")]),
        ("A = word\nA = $(A) y\n", [(2, 5, "$(A)"), (1, 5, "word")]),
        ("A = $(NOPE:word)\n", [(1, 12, "word")]),
        ("A = $(B_$(N))\nN = 1\nB_1 = word\n", [(1, 5, "$(B_$(N))"), (3, 7, "word")]),
        ("A = x $Fn(P)\nP = /a/word.c\n", [(1, 7, "$Fn(P)")]),
        ("A = w$(B)d\nB = or\n", [(1, 5, "w$(B)d")]),
        ("A = " + "$(N:$(N:x)) " * 50 + "\\\n$(B)\nB = word\n", [(2, 1, "$(B)"), (3, 5, "word")]),
    ],
)
def test_trail(text, expected):
    assert trail(config_of(text), "A", "word") == expected


def test_a_templates_text_is_placed_at_the_use_line_and_its_argument_where_it_is_written():
    config = config_of("use ROLE : Submit\nuse FEATURE : PartitionableSlot(1, 50%)\n")
    assert trail(config, "DAEMON_LIST", "SCHEDD") == [(1, 12, "Submit")]
    assert trail(config, "SLOT_TYPE_1", "50%") == [(2, 36, "50%")]
    assert config.definition("DAEMON_LIST").provider is Provider.TEMPLATE


def test_a_default_is_placed_at_the_reference_to_it():
    assert trail(config_of("A = $(NEGOTIATOR_INTERVAL)\n"), "A", "60") == [(1, 5, "$(NEGOTIATOR_INTERVAL)")]


def test_a_block_spans_its_closing_tag():
    assert config_of("A @=x\n 1\n@x\nB = 1\n").definition("A").span.text == "A @=x\n 1\n@x"


def test_definitions_know_what_they_replaced_and_extended():
    first, second, prefixed, third = config_of("A = 1\nA = $(A) 2\nSCHEDD.A = 3\nA = 4\n").definitions_of("a")
    assert (second.previous, third.previous, prefixed.previous) == (first, second, None)
    assert [each.is_extended for each in (first, second, third)] == [True, False, False]
    assert [each.extends for each in (first, second, third)] == [False, True, False]


def test_references_at_every_depth_are_listed():
    config = config_of("A = $(B) $INT(C) $(B)\nB = $(NOPE)\nC = 1\n")
    references = config.expansion_of(config.definition("A")).all_references()
    assert [(each.name, each.span.line) for each in references] == [("B", 1), ("C", 1), ("B", 1), ("NOPE", 2)]
