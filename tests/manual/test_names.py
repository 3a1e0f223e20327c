"""Every flag, key, annotation, metric and chart value that a page names exists."""

import pytest

from manual import names, pages

CHECKS = [
    names.unknown_flags,
    names.unknown_keys,
    names.unknown_annotations,
    names.unknown_metrics,
    names.unknown_values,
]


def unknown_in(page):
    return {name for check in CHECKS for name in check(page)}


@pytest.mark.parametrize("page", pages.FOR_USERS, ids=str)
def test_each_name_exists(page):
    assert unknown_in(page) == set(), "correct it, or add it to other_names.yaml if it is not the controller's"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Pass `{}=x`.", "--cluster-name", "--cluster-nam"),
        ("Run `plan {}`.", "--ignore-bookkeeping", "--ignore-books"),
        ("```sh\nkubectl get --all | openstack-cloud-controller-manager plan \\\n  {}\n```", "--kubeconfig", "--kube"),
        ("```yaml\ncontrollerExtraArgs: |-\n  - {}=2m\n```", "--cloud-resync-period", "--cloud-resync"),
        ("Set `[Route] {}`.", "router-id", "route-id"),
        ("Set `{}=true`.", "keep-floatingip", "keep-floating-ip"),
        ("```ini\n[Global]\n{} = x\n```", "region", "regions"),
        ("```yaml\n{}: x\n```", "loadbalancer.openstack.org/hostname", "loadbalancer.openstack.org/host"),
        ("`{}`", "topology.openstack.org/host-id", "topology.openstack.org/host"),
        ("`rate({}[5m])`", "openstack_api_requests_total", "openstack_api_requests"),
        ("`{}`", "cloudprovider_openstack_dry_run_*", "cloudprovider_openstack_dryrun_*"),
        ("```sh\nhelm install --set {}=x\n```", "image.tag", "images.tag"),
        ("```sh\nhelm install --set mode=x,{}=x\n```", "image.tag", "image.tags"),
        ("```yaml\nmode: normal\n{}: 4\n```", "logVerbosityLevel", "logLevel"),
        ("`{}`", "rbac.podMembers", "rbac.podMember"),
    ],
)
def test_a_wrong_name_is_found(tmp_path, text, right, wrong):
    page = pages.Page(tmp_path / "page.md")
    for name, expected in ((right, set()), (wrong, {wrong})):
        page.path.write_text(text.replace("{}", name))
        assert unknown_in(page) == expected
