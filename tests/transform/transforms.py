"""Parsing and running transforms from text, for tests."""

from condorlint.catalog.version import parse_version
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced
from condorlint.transform.editing import EditStage, RecordingEditor
from condorlint.transform.parser import parse_transform
from condorlint.transform.running import Interpreter
from tests.loading import REFERENCE, config_of

VERSION = parse_version(REFERENCE)


def traced(text):
    return Traced.of_file(SourceFile("transform", text))


def parsed(text, version=VERSION):
    return parse_transform("T", traced(text), version)


def run_of(text, config=None, presets=None, **attributes):
    config = config or config_of("")
    editor = RecordingEditor(Ad.of(attributes))
    run = Interpreter(config, Evaluator(config.version)).start(editor, presets)
    run.apply(parsed(text, config.version), EditStage("transform", "T"))
    return run
