"""`make generate`: the chart gets its version from Cargo.toml, and its README and the manifests are made from it."""

import re
import subprocess
from pathlib import Path

import yaml

from harness import chart
from lab import cache
from release.project import VERSION

MANIFESTS = chart.REPOSITORY / "manifests"
# A DaemonSet's selector cannot change, and this is the one in the Go controller's manifests.
LABELS = {"k8s-app": chart.NAME}
HEADER = "# Generated from the chart by `make generate`. To change a setting, use a patch in kustomization.yaml.\n"


def chart_version() -> dict[Path, str]:
    path = chart.CHART / "Chart.yaml"
    return {path: re.sub(r"^(version|appVersion): .*", rf"\1: {VERSION}", path.read_text(), flags=re.MULTILINE)}


def chart_readme() -> dict[Path, str]:
    options = [f"--chart-search-root={chart.CHART}", "--sort-values-order=file", "--dry-run", "--log-level=error"]
    text = subprocess.check_output([cache.checkers() / "helm-docs", *options], text=True)
    return {chart.CHART / "README.md": text}


def manifests() -> dict[Path, str]:
    objects = chart.render({"secret": {"create": False}})
    for manifest in objects:
        manifest["metadata"]["labels"] = dict(LABELS)
    daemon_set = chart.one(objects, "DaemonSet")
    daemon_set["spec"]["selector"]["matchLabels"] = dict(LABELS)
    daemon_set["spec"]["template"]["metadata"] = {"labels": dict(LABELS)}
    files = {"daemonset.yaml": [daemon_set], "rbac.yaml": [other for other in objects if other is not daemon_set]}
    return {MANIFESTS / name: HEADER + yaml.safe_dump_all(content, sort_keys=False) for name, content in files.items()}


# The manifests take the version from the chart.
IN_ORDER = (chart_version, chart_readme, manifests)

if __name__ == "__main__":
    for generate in IN_ORDER:
        for path, text in generate().items():
            path.write_text(text)
