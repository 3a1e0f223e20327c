"""`make manifests`: writes manifests/ from the chart's default values."""

import yaml

from harness import chart

DIRECTORY = chart.REPOSITORY / "manifests"
# A DaemonSet's selector cannot change, and this is the one in the Go controller's manifests.
LABELS = {"k8s-app": chart.NAME}
HEADER = "# Generated from the chart by `make manifests`. To change a setting, use a patch in kustomization.yaml.\n"


def generate() -> dict[str, str]:
    objects = chart.render({"secret": {"create": False}})
    for manifest in objects:
        manifest["metadata"]["labels"] = dict(LABELS)
    daemon_set = chart.one(objects, "DaemonSet")
    daemon_set["spec"]["selector"]["matchLabels"] = dict(LABELS)
    daemon_set["spec"]["template"]["metadata"] = {"labels": dict(LABELS)}
    files = {"daemonset.yaml": [daemon_set], "rbac.yaml": [other for other in objects if other is not daemon_set]}
    return {name: HEADER + yaml.safe_dump_all(content, sort_keys=False) for name, content in files.items()}


if __name__ == "__main__":
    for name, text in generate().items():
        (DIRECTORY / name).write_text(text)
