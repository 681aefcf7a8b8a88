import pytest

from condorlint.config.templating.defaults import literal_default


@pytest.mark.parametrize(
    ("tag", "default"),
    [
        ("{{ a.b['c'] | default('x y') }}", "x y"),
        ("{{- a|d(-5, true) -}}", "-5"),
        ("{{ a or 'x' }}", "x"),
        ("{{ a.get('b', False) }}", "False"),
        ("{{ salt['pillar.get']('a:b', 1.5) }}", "1.5"),
        ("{{ a | default('') }}", ""),
        ('{{ default .Env.A "x" }}', "x"),
        ('{{ default "x" .Values.a }}', "x"),
        ("{{ .Values.a | default 4 }}", "4"),
        ('{{ getenv "A" "x" }}', "x"),
        ("<%= @a || 'x' -%>", "x"),
        ("<%= @a.fetch('b', 3) %>", "3"),
        ("<%= pick($a, 'x') %>", "x"),
        ('${coalesce(a, "x")}', "x"),
        ("${A:-x y}", "x y"),
        ("{{ a }}", None),
        ("{{ a | default(b) }}", None),
        ("{{ a | default('x') | upper }}", None),
        ("{{ 'p' ~ a | default('x') }}", None),
        ("{{ a | default(5) * 60 }}", None),
        ('{{ .A | default "x" | quote }}', None),
        ("{{ lookup('env', 'HOME') }}", None),
        ('<%= @a || "#{@b}" %>', None),
        ("${A:-$B}", None),
        ("${a-b}", None),
    ],
)
def test_the_literal_default_of_a_tag(tag, default):
    found = literal_default(tag)
    assert (found and tag[slice(*found)]) == default
