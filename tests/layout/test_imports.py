"""The rules of docs/explanation/architecture.md on which file may import which. They need no build."""

import graphlib
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"

# What each top-level module may use besides itself. "kube" stands for the crates kube and k8s-openapi.
MAY_USE = {
    "model": set(),
    "telemetry": set(),
    "outbound": set(),
    "config": {"model", "telemetry"},
    "openstack": {"model", "telemetry", "outbound", "config"},
    "kubernetes": {"model", "telemetry", "outbound", "kube"},
    "cloud": {"model", "telemetry", "config", "openstack"},
    "balancer": {"model", "telemetry", "config", "openstack", "cloud"},
    "controllers": {"model", "telemetry", "config", "openstack", "cloud", "balancer", "kubernetes", "kube"},
    "server": {"model", "telemetry", "kubernetes", "kube"},
}
CONTROLLERS = ["node", "route", "service"]


def module_of(file):
    """Such as ("balancer", "plan") for src/balancer/plan/mod.rs."""
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def is_test_code(file):
    return bool({"tests", "testing"} & set(module_of(file)))


MODULES = {module_of(file): file for file in sorted(SOURCE.rglob("*.rs")) if not is_test_code(file)}


def code_of(module):
    """Without comments and without the tests at the end."""
    text = MODULES[module].read_text().split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"(?m)^\s*//.*$", "", text)


def without_braces(tree):
    """Turns `a::{b, c::{d, e}}` into `a::b, a::c::d, a::c::e`."""
    innermost = re.compile(r"([\w:]+)::\{([^{}]*)\}")
    while group := innermost.search(tree):
        items = [item.strip() for item in group[2].split(",") if item.strip()]
        spelt_out = ", ".join(f"{group[1]}::{item}" for item in items)
        tree = tree[: group.start()] + spelt_out + tree[group.end() :]
    return tree


def paths_in(module):
    """Every path with a `::` in it, whether in a `use` or in an expression."""
    code = re.sub(r"\buse [^;]+;", lambda use: without_braces(use[0]), code_of(module))
    return {tuple(path.split("::")) for path in re.findall(r"(?<![\w:])\w+(?:::\w+)+", code)}


def resolve(module, path):
    """The module of ours that a path leads into, or None."""
    if path[0] == "crate":
        absolute = path[1:]
    elif path[0] == "super":
        levels = path.count("super")
        absolute = module[:-levels] + path[levels:]
    elif (*module, path[0]) in MODULES:
        absolute = module + path
    else:
        return None
    while absolute not in MODULES:
        absolute = absolute[:-1]
    return absolute


def imports_of(module):
    resolved = {resolve(module, path) for path in paths_in(module)}
    return resolved - {None, module}


def name(module):
    return str(MODULES[module].relative_to(SOURCE))


def test_imports_are_found_in_braces_in_expressions_and_through_super():
    assert without_braces("use a::{b, c::{d, e}};") == "use a::b, a::c::d, a::c::e;"
    assert ("model", "change") in imports_of(("model", "plan"))
    assert ("model", "plan") in imports_of(("controllers", "driver"))


def test_no_files_import_each_other():
    graph = {name(module): [name(other) for other in imports_of(module)] for module in MODULES}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail("each of these is imported by the next: " + ", ".join(error.args[1]))


@pytest.mark.parametrize("layer", MAY_USE)
def test_a_layer_uses_only_those_below_it(layer):
    forbidden = []
    for module in [module for module in MODULES if module[:1] == (layer,)]:
        used = {other[0] for other in imports_of(module)}
        if any(path[0] in ("kube", "k8s_openapi") for path in paths_in(module)):
            used.add("kube")
        forbidden += [f"{name(module)} uses {other}" for other in used - MAY_USE[layer] - {layer}]
    assert forbidden == []


def test_no_controller_uses_another():
    controllers = {("controllers", controller) for controller in CONTROLLERS}
    forbidden = []
    for module in [module for module in MODULES if module[:2] in controllers]:
        others = controllers - {module[:2]}
        forbidden += [f"{name(module)} uses {name(other)}" for other in imports_of(module) if other[:2] in others]
    assert forbidden == []


def test_each_file_opens_with_its_purpose():
    files = [file for file in SOURCE.rglob("*.rs") if file.name != "main.rs"]
    assert [str(file) for file in files if not file.read_text().startswith("//! ")] == []
