"""Renders the services' configuration files from templates/."""

import configparser
from pathlib import Path
from string import Template

from . import database
from .layout import PASSWORD, REGION, SERVICES, SOURCE, Lab, environment


def render(template: str, values: dict[str, str], directory: Path = SOURCE / "templates") -> str:
    return Template((directory / template).read_text()).substitute(values)


def write_all(lab: Lab, overrides: Path | None = None) -> None:
    """`overrides` is a directory with further templates, whose settings win."""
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
        if overrides and (overrides / f"{name}.conf").exists():
            parser.read_string(render(f"{name}.conf", values, overrides))
        with lab.conf(name).open("w") as file:
            parser.write(file)
