"""What `make release` makes of its binaries. Small files stand in for those, which take minutes to compile."""

import hashlib
import io
import json
import os
import re
import subprocess
import tarfile

import pytest
import yaml

from harness import chart
from lab import LabError
from lab.cache import programs
from release import binaries, dist, project
from release.project import NAME, ROOT, TARGETS, VERSION, Commit, file_name

IMAGE = "registry.example:5000/team/ccm"


def write_release(directory):
    for name in (*TARGETS, "roots", "LGPL"):
        (directory / name).write_text(f"the {name}")
    stand_ins = {architecture: directory / architecture for architecture in TARGETS}
    commit = Commit("abc123", 1_700_000_000)
    dist.write(directory / "dist", stand_ins, directory / "roots", {"glibc": [directory / "LGPL"]}, IMAGE, commit)
    return directory / "dist"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"))


def test_the_checksums_cover_every_file_and_do_not_depend_on_the_directory_or_the_umask(release, tmp_path):
    checked = subprocess.check_output(["sha256sum", "--check", "SHA256SUMS"], cwd=release, text=True)
    assert set(re.findall("(.*): OK", checked)) == {path.name for path in release.iterdir()} - {"SHA256SUMS"}
    umask = os.umask(0o077)
    try:
        again = write_release(tmp_path)
    finally:
        os.umask(umask)
    assert (again / "SHA256SUMS").read_text() == (release / "SHA256SUMS").read_text()


def test_the_image_has_each_architectures_binary_where_the_go_controllers_pods_start_it(release):
    with tarfile.open(release / file_name(".oci.tar")) as archive:

        def blob(descriptor):
            content = archive.extractfile("blobs/" + descriptor["digest"].replace(":", "/")).read()
            assert (f"sha256:{hashlib.sha256(content).hexdigest()}", len(content)) == (
                descriptor["digest"],
                descriptor["size"],
            )
            return content

        [index] = json.load(archive.extractfile("index.json"))["manifests"]
        images = {image["platform"]["architecture"]: image for image in json.loads(blob(index))["manifests"]}
        assert images.keys() == {"amd64", "arm64"}
        for architecture, image in images.items():
            manifest = json.loads(blob(image))
            config = json.loads(blob(manifest["config"]))
            assert config["architecture"] == architecture
            [layer] = manifest["layers"]
            with tarfile.open(fileobj=io.BytesIO(blob(layer))) as files:
                program = files.getmember(f"usr/local/bin/{NAME}")
                assert (files.extractfile(program).read().decode(), program.mode) == (f"the {architecture}", 0o755)
                for path in (*config["config"]["Entrypoint"], f"/usr/bin/{NAME}"):
                    assert files.getmember(path.lstrip("/")).linkname == f"/{program.name}"
                assert files.extractfile("etc/ssl/certs/ca-certificates.crt").read() == b"the roots"


def test_the_chart_and_the_manifest_install_the_same_objects_with_the_pushed_image(release):
    command = [programs() / "helm", "template", "occm", release / file_name(".tgz"), "--set=secret.create=false"]
    texts = [subprocess.check_output(command, text=True), (release / file_name(".yaml")).read_text()]
    from_chart, from_manifest = ([item for item in yaml.safe_load_all(text) if item] for text in texts)
    for objects in (from_chart, from_manifest):
        [container] = chart.one(objects, "DaemonSet")["spec"]["template"]["spec"]["containers"]
        assert container["image"] == f"{IMAGE}:{VERSION}"

    def names(objects):
        return sorted((item["kind"], item["metadata"]["name"]) for item in objects)

    assert names(from_chart) == names(from_manifest)


def test_the_sbom_and_the_licences_have_what_is_linked_and_not_what_only_builds_or_tests_it(release):
    components = json.loads((release / file_name(".cdx.json")).read_text())["components"]
    names = {component["name"] for component in components}
    assert names >= {"kube", "aws-lc-sys", "glibc", "ca-certificates"}
    assert names.isdisjoint({"axum", "cc", "serde_derive", "windows-sys"})
    licenses = (release / file_name("-licenses.txt")).read_text()
    assert [name for name in names if f"\n{name} " not in licenses] == []
    assert "Copyright (c) Tokio Contributors" in licenses
    assert "the LGPL" in licenses


def test_files_that_are_not_the_commits_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(project, "ROOT", tmp_path)
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--message=first"], check=True)
    assert Commit.checked_out().id == subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    (tmp_path / "forgotten.yaml").touch()
    with pytest.raises(LabError, match=r"forgotten\.yaml"):
        Commit.checked_out()


def test_the_release_and_the_dockerfile_use_the_rust_that_the_crate_asks_for():
    asked = subprocess.check_output(["make", "--silent", "rust-version"], cwd=ROOT, text=True).strip()
    assert binaries.RUST.startswith(f"{asked}.")
    assert f"/rust:{asked}-" in (ROOT / "Dockerfile").read_text()


def test_the_changelog_begins_with_this_version():
    assert re.findall("^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[0] == VERSION
