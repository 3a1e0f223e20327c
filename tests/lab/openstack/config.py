"""Renders the services' configuration files from templates/."""

import configparser
from string import Template

from . import database
from .layout import PASSWORD, REGION, SERVICES, SOURCE, Lab, environment


def render(template: str, values: dict[str, str]) -> str:
    return Template((SOURCE / "templates" / template).read_text()).substitute(values)


def write_all(lab: Lab) -> None:
    values = {"dir": str(lab.dir), "venv": str(environment()), "password": PASSWORD, "region": REGION}
    values |= {f"{name}_url": lab.url(name) for name in SERVICES}
    values["nova_api_database"] = database.url("nova_api")
    values["service_login"] = render("service-login.conf", values)
    for name in SERVICES:
        values |= {"service": name, "database": database.url(name)}
        # DEFAULT is an ordinary section to oslo.config, so configparser must not inherit from it.
        parser = configparser.ConfigParser(interpolation=None, default_section="unused")
        parser.read_string(render("common.conf", values))
        parser.read_string(render(f"{name}.conf", values))
        with lab.conf(name).open("w") as file:
            parser.write(file)
