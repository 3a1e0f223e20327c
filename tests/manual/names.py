"""The flags, keys, annotations, metrics and chart values that a page names, and those that exist.

Rust tests hold the tables of the reference pages to the code, so those tables say what exists.
"""

import re
import subprocess
from fnmatch import fnmatch
from functools import cache
from typing import Any

import yaml

from harness.chart import CHART, NAME
from harness.world import daemon_binary

from .pages import ROOT, Page, page

_COMMANDS = ("status", "explain", "init", "check", "plan", "orphans", "completions")
_FLAG = r"(?<![\w-])--[a-z][a-z0-9-]*\*?"
_PREFIX = "loadbalancer.openstack.org/"
_OURS = r"[a-z.]*openstack\.org/[\w.<>*-]*[\w>*]"
_METRIC = r"\b(?:cloudprovider|openstack_api|workqueue|leader_election|rest_client|process)_[a-z0-9_]+\*?"
_OTHER_NAMES: dict[str, list[str]] = yaml.safe_load((ROOT / "tests/manual/other_names.yaml").read_text())
_OTHER_PROGRAMS = _OTHER_NAMES["programs"]
_KNOWN_NOT_TO_BE_OURS = {name for names in _OTHER_NAMES.values() for name in names}


def _unknown(named: list[str], existing: set[str]) -> set[str]:
    """A name may stand for several, with a star."""
    return {name for name in named if not any(fnmatch(other, name) for other in existing | _KNOWN_NOT_TO_BE_OURS)}


@cache
def _flags() -> set[str]:
    tables = " ".join(page("docs/reference/flags.md").first_column())
    helps = [subprocess.check_output([daemon_binary(), command, "--help"], text=True) for command in _COMMANDS]
    options = [line for text in helps for line in text.splitlines() if re.match(r" {2,6}-", line)]
    return set(re.findall(_FLAG, " ".join([tables, *options])))


def unknown_flags(page: Page) -> set[str]:
    scripts = "\n".join(page.blocks("sh", "console")).replace("\\\n", " ")
    commands = re.split(r"\n|\||&&|\$\(| -- ", scripts)
    pieces = [*page.code_spans(), *commands, *page.blocks("yaml", "")]
    ours = [piece for piece in pieces if NAME in _first_word(piece) or _first_word(piece) not in _OTHER_PROGRAMS]
    return _unknown(re.findall(_FLAG, "\n".join(ours)), _flags())


def _first_word(command: str) -> str:
    words = [word for word in command.split() if word not in ("$", "sudo") and not re.match(r"[A-Z_]+=", word)]
    return words[0] if words else ""


@cache
def _keys() -> set[str]:
    return set(page("docs/reference/configuration.md").first_column())


@cache
def _annotations() -> set[str]:
    names = page("docs/reference/annotations.md").first_column()
    return {name if "/" in name else _PREFIX + name for name in names}


def unknown_keys(page: Page) -> set[str]:
    """In prose, a key of cloud.conf and an annotation without its prefix look alike: words joined by hyphens."""
    in_files = re.findall(r"^ *([\w-]+) *=", "\n".join(page.blocks("ini")), re.MULTILINE)
    spans = "\n".join(page.code_spans())
    in_prose = re.findall(r"^(?:\[[^\]]+\] )?([a-z0-9]+(?:-[a-z0-9]+)+)(?:$| ?=|: )", spans, re.MULTILINE)
    short_annotations = {name.removeprefix(_PREFIX) for name in _annotations()}
    return _unknown(in_files, _keys()) | _unknown(in_prose, _keys() | short_annotations)


@cache
def _labels_and_finalizers() -> set[str]:
    code = [
        path.read_text().partition("#[cfg(test)]")[0] for path in ROOT.glob("src/**/*.rs") if "test" not in path.name
    ]
    return set(re.findall(rf'const \w+: &str = "({_OURS})"', "\n".join(code)))


def unknown_annotations(page: Page) -> set[str]:
    named = [name for name in re.findall(rf"(?<![/\w.]){_OURS}", page.text) if "<" not in name]
    for_the_whole_service = [re.sub(r"/port\.[\w-]+\.", "/", name) for name in named]
    return _unknown(for_the_whole_service, _annotations() | _labels_and_finalizers())


def unknown_metrics(named_in: Page) -> set[str]:
    declared = page("docs/reference/metrics.md").first_column()
    series = {name + suffix for name in declared for suffix in ("", "_bucket", "_sum", "_count")}
    return _unknown(re.findall(_METRIC, named_in.text), series)


def _chart_values(block: str, values: dict[str, Any]) -> dict[str, Any]:
    """A block of YAML counts as values of the chart if it is no Kubernetes object and has one of the chart's keys."""
    maps = [document for document in yaml.safe_load_all(block) if isinstance(document, dict)]
    return next((it for it in maps if "kind" not in it and it.keys() & values.keys()), {})


def _paths(settings: dict[str, Any]) -> list[str]:
    paths = []
    for key, value in settings.items():
        paths += [f"{key}.{path}" for path in _paths(value)] if value and isinstance(value, dict) else [key]
    return paths


def unknown_values(page: Page) -> set[str]:
    values = yaml.safe_load((CHART / "values.yaml").read_text())
    settings = re.findall(r"--set(?:-\w+)?[ =]'?(\S+)", page.text)
    on_command_lines = [path for setting in settings for path in re.findall(r"(?:^|,)([\w.]+)=", setting)]
    in_files = [path for block in page.blocks("yaml") for path in _paths(_chart_values(block, values))]
    dotted = re.findall(r"^(\w+(?:\.[\w-]+)+)(?:$|=)", "\n".join(page.code_spans()), re.MULTILINE)
    in_prose = [path for path in dotted if path.partition(".")[0] in values]

    def exists(path: str) -> bool:
        value = values
        for key in path.split("."):
            # An empty map takes the user's own keys.
            if value == {}:
                return True
            if not isinstance(value, dict) or key not in value:
                return False
            value = value[key]
        return True

    return _unknown([path for path in on_command_lines + in_files + in_prose if not exists(path)], set())
