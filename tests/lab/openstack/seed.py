"""What a new lab contains. The address ranges are only data: nothing is sent to them."""

from .api import Admin
from .layout import PASSWORD, REGION, SERVICES, Lab

INTERFACES = ("public", "internal", "admin")


def identity(lab: Lab) -> None:
    admin = Admin(lab)
    admin.create("keystone", "/roles", "role", name="load-balancer_member")
    roles = {role["name"]: role["id"] for role in admin.call("GET", "keystone", "/roles")["roles"]}
    project = admin.create("keystone", "/projects", "project", name="service", domain_id="default")
    user = admin.create("keystone", "/users", "user", name="service", domain_id="default", password=PASSWORD)
    for role in ("admin", "service"):
        admin.call("PUT", "keystone", f"/projects/{project}/users/{user}/roles/{roles[role]}")

    for service in SERVICES.values():
        if service.name == "keystone":
            continue
        service_id = admin.create("keystone", "/services", "service", name=service.name, type=service.catalog_type)
        for interface in INTERFACES:
            where = {"interface": interface, "region_id": REGION, "url": lab.url(service.name)}
            admin.create("keystone", "/endpoints", "endpoint", service_id=service_id, **where)


def external_network(lab: Lab) -> None:
    admin = Admin(lab)
    public = admin.create("neutron", "/v2.0/networks", "network", name="public", **{"router:external": True})
    subnet = {"name": "public-v4", "ip_version": 4, "cidr": "172.24.0.0/20", "enable_dhcp": False}
    admin.create("neutron", "/v2.0/subnets", "subnet", network_id=public, **subnet)


def compute(lab: Lab) -> dict[str, str]:
    admin = Admin(lab)
    image = {"name": "node", "disk_format": "raw", "container_format": "bare", "visibility": "public"}
    image_id = admin.call("POST", "glance", "/v2/images", image)["id"]
    admin.call("PUT", "glance", f"/v2/images/{image_id}/file", bytes(4096))
    zone = admin.create("nova", "/os-aggregates", "aggregate", name="zone-a", availability_zone="zone-a")
    admin.call("POST", "nova", f"/os-aggregates/{zone}/action", {"add_host": {"host": "lab"}})
    admin.create("nova", "/flavors", "flavor", name="m1.small", vcpus=1, ram=2048, disk=20)
    admin.create("nova", "/flavors", "flavor", name="m1.large", vcpus=4, ram=8192, disk=80)
    return {"image_id": image_id}
