from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.catalog.version import parse_version
from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.source.files import SourceFile
from tests.loading import sources_in

PIECES = [
    *(
        "A",
        "B",
        "SCHEDD.A",
        "x",
        "1",
        "%d",
        "%s",
        "é",
        "\udce9",
        "\0",
        " ",
        "\n",
        "\n",
        "\r\n",
        "\\\n",
        "#",
        ",",
    ),
    *("\nA = ", "\nB = ", "\nA += ", "\nA @=x\n", "\n@x\n", "=", ":", "@", "(", ")", ")", '"', "[", "!", "|"),
    *(
        "$",
        "$(",
        "$(A)",
        "$(B)",
        "$(B:",
        "$(DOLLAR)",
        "$INT(",
        "$REAL(",
        "$STRING(",
        "$EVAL(",
        "$Fqd(",
        "$ENV(",
    ),
    *("$SUBSTR(", "$CHOICE(", "$RANDOM_INTEGER(", "$BASENAME(", "\nif ", "\nelif ", "\nelse\n", "\nendif\n"),
    *(
        "true",
        "defined ",
        "version > 8.1",
        "\nuse FEATURE : PartitionableSlot(",
        "\ninclude : ",
        "\nerror : ",
    ),
    *(
        "{{",
        "}}",
        "{{ a }}",
        "{% if a %}",
        "{%- else -%}",
        "{% endif %}",
        "{{ end }}",
        "{{- if .A }}",
        "{#",
        "${",
    ),
    *("<%", "%>", "<%= a -%>", "<% if a %>", "<% end end %>", "<% } else { %>", "%{ if a ~}", "%{ endif }"),
]
texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.text(max_size=30))
names = st.sampled_from(["condor_config", "a.conf", "a.j2", "a.erb", "a.epp", "a.tftpl", "a.gotmpl"])


@settings(max_examples=600, derandomize=True, database=None, deadline=None)
@given(texts, names, st.sampled_from(Purpose), st.sampled_from(["10.0", "25.0", "25.14"]))
def test_any_text_loads_and_expands_with_spans_inside_their_files(
    tmp_path_factory, text, name, purpose, version
):
    empty = str(tmp_path_factory.getbasetemp() / "nothing")
    entry = FileToLoad(SourceFile(name, text), name == "condor_config")
    config = load([entry], sources_in(empty), Options(parse_version(version), purpose, "SCHEDD"))
    spans = [each.span for each in (*config.problems, *config.unread, *config.definitions)]
    spans += [step.statement.span for step in config.steps]
    for definition in config.definitions:
        expansion = config.expansion_of(definition)
        spans += [
            each.span for each in (*expansion.problems, *expansion.references, *expansion.value.segments)
        ]
    assert all(0 <= span.start <= span.end <= len(span.file.text) for span in spans)
